import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { Answer, Gate, OrderStatus, Verdict } from "@/lib/rules/decision/types";
import { Destination } from "./destination";
import { Dice } from "./dice";
import type { Mishap } from "./mishaps";
import type { Tally } from "./tally";

/** Where a job's command learns what to work on. Each also needs a variable that only its crontab sets. */
export const SHAPES = {
  /** `report $(date +%F)` */
  argument: { wrapped: true, periods: "daily" },
  /** `DAY=$(date +%F) report` */
  variable: { wrapped: true, periods: "daily" },
  /** It reads the clock itself. */
  today: { wrapped: true, periods: "daily" },
  /** `report "$RESUMEGATE_PERIOD"` */
  period: { wrapped: true, periods: "daily" },
  /** Like `argument`, in a script that marks its stages. */
  marked: { wrapped: true, periods: "daily" },
  /** The stages of a resumegate.yaml, which work on their period. */
  staged: { wrapped: false, periods: "daily" },
  /** It has no schedule, and each start names its period. */
  named: { wrapped: true, periods: "named" },
  /** It has no schedule, and is started for each file that arrives. */
  files: { wrapped: true, periods: "one a start" },
  /** It has no runner, and posts its own records. Only the simulation plays it. */
  reporting: { wrapped: false, periods: "daily" },
} as const;

export type Shape = keyof typeof SHAPES;

export interface JobPlan {
  name: string;
  shape: Shape;
  stages: Stage[];
  /** The stages that send to a list of people, and use no items. What they have sent cannot be taken back. */
  mailings?: string[];
  /** Those that the job's own condition always leaves out. */
  leftOut?: string[];
  /** Those that run even after a stage that they need has failed. */
  cleanUps?: string[];
  hosts: number;
  via: "agent" | "manual";
  overlap: "hold" | "allow";
}

export interface Start {
  host: number;
  work: string;
  /** What its host's clock shows. */
  clock: number;
}

/** As much of the decision page as the person on call reads. */
export interface Page extends Verdict {
  version: number;
  checklist: { item: string; answer: Answer | null }[];
  gate: Gate;
  repeatStages: string[];
  orders: { id: string; status: OrderStatus; endCause: string | null }[];
}

export type Deed =
  | { to: "answers"; item: string; answer: Answer }
  | { to: "resumes"; fromStage: string }
  | { to: "closures"; as: "done" | "by_hand" | "skipped" }
  | { to: "repeats"; stage: string }
  | { to: "disputes" | "probe-requests" };

/** One job with its hosts, simulated or real. */
export interface Installed {
  /** Returns when the runner has ended. `another` is for the mishap of that name. */
  start(start: Start, mishap: Mishap, another: () => Promise<void>): Promise<void>;
  /** Sees an issued order through, on that host if a person has to paste it. */
  carryOut(period: string, orderId: string, host: number, mishap: Mishap, another: () => Promise<void>): Promise<void>;
  /** A person confirms the job, once its hosts have made it known. */
  confirm(): Promise<void>;
  /** Oldest first. `work` is given for a period that is named after one start. */
  periods(): Promise<(Verdict & { period: string; work?: string })[]>;
  /** Whether an alert that covers this stop has gone out. */
  isAlerted(period: string): Promise<boolean>;
  read(period: string): Promise<Page>;
  /** It may be turned down, where the facts have changed since the page was read. */
  act(period: string, page: Page, deed: Deed): Promise<void>;
  /** Whether a command of the job really lives. */
  isRunning(): boolean;
}

/** The server, and what all jobs share. */
export interface Site {
  /** Sets the true time, and how far the server's clock is ahead of it. */
  setClock(time: number, serverAhead?: number): Promise<void>;
  killServer(): Promise<void>;
  startServer(): Promise<void>;
  backUp(): Promise<void>;
  restore(): Promise<void>;
  flushJournals(): Promise<void>;
  /** Lets the commands that have lost their runner go on, and waits for them. */
  releaseOrphans(): Promise<void>;
}

/** All that truly happens to one job, kept apart from what Resumegate makes of it. */
export class History {
  readonly dice: Dice;
  readonly destination: Destination;
  readonly writing: Stage[];
  /** The work that was to be done. */
  readonly due = new Set<string>();
  /** The work whose stop an alert has led the person on call to. */
  readonly alerted = new Set<string>();
  /** What the person did about it last. */
  readonly handled = new Map<string, "resumed" | "closed" | "declined" | "handed off">();
  job!: Installed;

  constructor(
    readonly plan: JobPlan,
    seed: string,
    readonly tally: Tally,
    /** For finding out how a flaw came about. */
    readonly trace?: (line: string) => void,
  ) {
    this.dice = new Dice(`${seed} ${plan.name}`);
    this.writing = plan.stages.filter((stage) => isWriting(stage) && !plan.leftOut?.includes(stage.name));
    this.destination = new Destination(plan.mailings ?? [], (work, stage, writer) => {
      this.trace?.(`SECOND WRITE of ${work}, ${stage}, by a ${writer}`);
      tally.flaws.twice.add(`${plan.name}, ${work}`);
    });
  }

  isDone(work: string): boolean {
    return this.writing.every((stage) => this.destination.isRight(work, stage));
  }

  struck(fault: string): void {
    this.trace?.(`struck: ${fault}`);
    this.tally.faults.add(fault);
  }
}
