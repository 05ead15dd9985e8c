import type { KnownRun } from "@/lib/protocol/leases";
import type { Wrapping } from "@/lib/runner/config/wrapped-job";
import { chooseInvocation, ownRunIds } from "@/lib/runner/invocations/choose-invocation";
import { withHistory, type Invocation } from "@/lib/runner/invocations/invocation";
import { judgeJournals, standingRefusal } from "@/lib/runner/runs/judge-journals";
import { Declined } from "@/lib/runner/state/declined";
import {
  lackedByServer,
  toRemember,
  withStandIn,
  type RunJournal,
  type RunRecord,
  type Refusal,
} from "@/lib/runner/state/journal";
import { recollect, withRemoved, type Memory } from "@/lib/runner/state/removed-periods";
import type { Report } from "../report";
import { allAfter, inWorkingOrder, isLine } from "../stage-graph";
import { isWriting, type Stage } from "../stages";
import type { OrderFacts } from "../types";
import { SHAPES, type History, type Start } from "./histories/history";
import type { Mishap } from "./histories/mishaps";
import { dateOf } from "./histories/play-days";
import { simulateCommand, type Execution, type Witness } from "./simulated-command";
import { SimulatedLine } from "./simulated-line";
import { knownRuns, type Lease, type SimulatedServer } from "./simulated-server";
import { StageReports } from "./stage-reports";

const NO_STREAMS = { input: { kind: "none" }, output: { kind: "passing" }, errors: { kind: "passing" } } as const;

interface Run extends Pick<Execution, "run" | "inCommand" | "another"> {
  runId: string;
  period: string;
  orderId?: string;
  invocation: Invocation | null;
  line: SimulatedLine;
  /** The host's clock, and the server's where it has answered. */
  clocks: { host: number; server?: number };
  mayWrite: "alone" | "with the server" | "not at all";
}

/** A runner and its state folder. What it starts, refuses and resumes with is decided by the product's own rules. */
export class SimulatedHost {
  /** By run ID, the period of each command that lives here. */
  readonly live = new Map<string, string>();
  readonly orphans: (() => void)[] = [];
  private invocations: Invocation[] = [];
  private readonly journals = new Map<string, RunJournal[]>();
  private readonly workFolders = new Map<string, string>();
  private memories: Memory[] = [];
  private readonly killedRuns = new Set<string>();
  private known: Pick<Lease, "hasOtherHosts" | "heldPeriods"> = { hasOtherHosts: false, heldPeriods: [] };

  constructor(
    private readonly history: History,
    private readonly server: SimulatedServer,
    private readonly number: number,
  ) {}

  async start(runId: string, { work, clock }: Start, { inCommand, onLine }: Mishap, another: Run["another"]) {
    const { server, history } = this;
    const { shape } = history.plan;
    const invocation = this.keepInvocation(runId, work, clock);
    const line = new SimulatedLine(history, server, onLine);
    const deadRuns = [...this.killedRuns].filter((each) => !this.live.has(each));
    const request = {
      runId,
      host: this.number,
      hostTime: clock,
      period: shape === "named" ? work : undefined,
      deadRuns,
    };
    const { hasOtherHosts } = this.known;
    // With no schedule, a start that is killed before anyone has heard of it leaves nothing to miss.
    this.flush(onLine?.trouble === "runner killed at a request" ? undefined : line);
    const lease = line.ask(() => server.takeLease(request))?.answer;
    if (line.isDead) return void this.killedRuns.add(runId);
    if (lease) {
      this.known = lease;
      this.invocations = this.invocations.filter(
        (each) => each === invocation || !lease.settledRuns.includes(each.runId),
      );
      for (const each of deadRuns) this.killedRuns.delete(each);
      this.removeSettled(lease.settledRuns);
    }

    const period = lease?.period ?? server.periodOf(request);
    const mayWrite = !lease && hasOtherHosts ? "not at all" : "alone";
    const clocks = { host: clock, server: lease && server.now };
    const run: Run = { runId, period, invocation, line, clocks, mayWrite, inCommand, another };
    const refusal = lease?.refusal ? { ...lease.refusal, message: "" } : this.ownRefusal(period, lease?.runs);
    if (!refusal) return this.conduct(run);

    history.trace?.(`refused: ${period}, ${refusal.cause}`);
    if (lease) this.sendAgain(line, period, lease.runs);
    const { journal, keep, send } = this.openJournal(run);
    keep({
      status: "refused",
      refusal: { cause: refusal.cause, period: refusal.period, by: request.period ? "name" : undefined },
    });
    if (lease?.refusal) Object.assign(journal, { refusal, unsent: [] });
    else send();
  }

  /** Sooner than a real host, which keeps the latest periods, so that a few days are enough to show a fault. */
  private removeSettled(settledRuns: string[]): void {
    for (const [period, journals] of this.journals) {
      const isOver = journals.every(({ runId, unsent }) => settledRuns.includes(runId) && unsent.length === 0);
      if (!isOver || [...this.live.values()].includes(period)) continue;
      const removed = toRemember(this.journalsOf(period), period, this.workFolders.has(period));
      if (removed) this.memories = withRemoved(this.memories, [removed]);
      this.journals.delete(period);
      this.workFolders.delete(period);
    }
  }

  private journalsOf(period: string): RunJournal[] {
    return withStandIn(this.journals.get(period) ?? [], "", recollect(this.memories, period).removed);
  }

  private keepInvocation(runId: string, work: string, startedAt: number): Invocation {
    const { shape } = this.history.plan;
    const argument = { variable: "", today: "", period: "$RESUMEGATE_PERIOD" }[shape as string] ?? work;
    const wrapping = SHAPES[shape].wrapped ? ({ command: ["work", argument] } as Wrapping) : null;
    const env = { DATABASE: "shop", ...(shape === "variable" && { DAY: work }) };
    const start = { runId, startedAt, atTerminal: false, wrapping, env, umask: 0, streams: NO_STREAMS };
    this.invocations.push(withHistory(start, this.invocations.at(-1) ?? null));
    return this.invocations.at(-1)!;
  }

  /** `runs` are those that a lease has taken into account. Without a lease the host is on its own. */
  private ownRefusal(period: string, runs?: KnownRun[]): Refusal | null {
    const { stages } = this.history.plan;
    const all = this.journalsOf(period);
    const running = [...this.live.values()];
    if (running.includes(period)) return { cause: "running", period, message: "" };
    const refusal = runs
      ? judgeJournals(lackedByServer(all, runs), stages, period)
      : (judgeJournals(all, stages, period) ?? standingRefusal(all, this.known, stages, period));
    if (refusal || runs || this.server.overlap === "allow" || !running[0]) return refusal;
    return { cause: "other_period_running", period: running[0], message: "" };
  }

  async carryOut(
    runId: string,
    period: string,
    order: OrderFacts,
    time: number,
    mishap: Mishap,
    another: Run["another"],
  ) {
    const { server, history } = this;
    const line = new SimulatedLine(history, server, mishap.onLine);
    if (!line.ask(() => server.claim(period))) return;
    const runs = knownRuns(server.judge(period));
    const reuses = order.run.length < history.plan.stages.length;
    let invocation: Invocation | null;
    try {
      invocation = this.chooseInvocation(period, runs);
      this.known = { ...this.known, heldPeriods: [[period, "resuming"], ...this.known.heldPeriods] };
      if ([...this.live.values()].includes(period)) throw new Declined({ code: "still_running" }, "");
      this.flush(line);
      if (!this.sendAgain(line, period, runs)) return;
      if (reuses && runs.some((run) => run.usedWorkFolder) && !this.workFolders.has(period))
        throw new Declined({ code: "work_folder_gone" }, "");
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      history.trace?.(`declined: ${error.decline.code}`);
      line.ask(() => server.decline(period));
      return;
    }

    const started = line.ask(() => server.startOrder(period, runId));
    if (line.isDead) this.killedRuns.add(runId);
    if (!started?.answer) return;
    const clocks = { host: time, server: server.now };
    const run = { runId, period, orderId: order.id, invocation, line, clocks, run: order.run, another };
    await this.conduct({ ...run, mayWrite: "with the server", inCommand: mishap.inCommand });
  }

  private chooseInvocation(period: string, runs: KnownRun[]): Invocation | null {
    const own = ownRunIds(runs, this.journalsOf(period))
      .map((runId) => this.invocations.find((each) => each.runId === runId))
      .find(Boolean);
    return chooseInvocation({
      isWrapped: SHAPES[this.history.plan.shape].wrapped,
      own: own ?? null,
      latest: this.invocations.at(-1) ?? null,
      unkept: runs.some(({ isResume }) => !isResume) ? {} : null,
      latestEnv: false,
    });
  }

  private async conduct(run: Run): Promise<void> {
    const { runId, period, line, mayWrite } = run;
    const { journal, keep, send } = this.openJournal(run);
    const witness: Witness = {
      get isDead() {
        return line.isDead;
      },
      set isDead(isDead) {
        line.isDead = isDead;
      },
      mayStart: (stage, known) => {
        if (!isWriting(stage)) {
          if (journal.entries.length === 0) keep(known);
          return true;
        }
        if (mayWrite === "not at all") return false;
        const record = keep(known);
        const renewal = line.ask(() => this.server.renew(record));
        if (renewal) journal.unsent = [];
        return renewal?.answer ?? mayWrite === "alone";
      },
      end(report) {
        keep(report);
        send();
      },
    };
    const workOf = (stage: Stage) => this.workOf(run, stage);
    this.live.set(runId, period);
    const orphan = await simulateCommand(this.history, {
      ...run,
      witness,
      workOf,
      reports: new StageReports(isLine(this.history.plan.stages) ? "lastStage" : "all states"),
      writer: run.orderId ? "resume" : "start",
    });
    if (line.isDead && journal.entries.at(-1)?.record.status === "running") this.killedRuns.add(runId);
    const end = () => {
      orphan?.();
      this.live.delete(runId);
    };
    if (orphan) this.orphans.push(end);
    else end();
  }

  /** What the command makes of the arguments, variables, date and folder that it was given. */
  private workOf({ invocation, period, clocks }: Run, stage: Stage): string | null {
    const { shape, stages } = this.history.plan;
    const first = inWorkingOrder(stages)[0]!;
    const passesOn = !isWriting(first);
    if (passesOn && allAfter(stages, [first.name]).includes(stage.name)) return this.workFolders.get(period) ?? null;
    const sources = { variable: invocation?.env.DAY, today: dateOf(clocks.host), period, staged: period };
    const item = sources[shape as keyof typeof sources] ?? invocation?.wrapping?.command[1];
    const work = invocation?.env.DATABASE === "shop" ? `${item}` : `${item} of the default database`;
    if (passesOn && stage === first) this.workFolders.set(period, work);
    return work;
  }

  private openJournal({ runId, period, orderId, clocks, line }: Run) {
    const journal: RunJournal = { runId, file: "", entries: [], unsent: [] };
    this.journals.set(period, [...(this.journals.get(period) ?? []), journal]);
    let time = clocks.server ?? clocks.host;
    const startedAt = new Date(time).toISOString();
    return {
      journal,
      keep(report: Report): RunRecord {
        const times = { lastSeenAt: new Date(++time).toISOString(), ...(report.status !== "refused" && { startedAt }) };
        const entry = {
          number: journal.entries.length + 1,
          record: { job: "", period, runId, orderId, ...report, ...times },
        };
        journal.entries.push(entry);
        journal.unsent.push(entry);
        return entry.record;
      },
      send: () => this.deliver(line, [journal], "unsent"),
    };
  }

  private deliver(line: SimulatedLine | undefined, journals: RunJournal[], which: "unsent" | "entries"): boolean {
    const entries = journals.flatMap((journal) => journal[which]);
    if (entries.length === 0) return true;
    const way = line ?? new SimulatedLine(this.history, this.server, undefined);
    if (!way.ask(() => entries.forEach(({ record }) => this.server.store(record)))) return false;
    for (const journal of journals) journal.unsent = [];
    return true;
  }

  flush(line?: SimulatedLine): void {
    this.deliver(line, [...this.journals.values()].flat(), "unsent");
  }

  private sendAgain(line: SimulatedLine, period: string, known: KnownRun[]): boolean {
    return this.deliver(line, lackedByServer(this.journalsOf(period), known), "entries");
  }
}
