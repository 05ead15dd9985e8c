import { appendFileSync } from "node:fs";
import path from "node:path";
import { Dice } from "@/lib/rules/decision/testing/histories/dice";
import { History, SHAPES, type JobPlan, type Shape } from "@/lib/rules/decision/testing/histories/history";
import { playDays } from "@/lib/rules/decision/testing/histories/play-days";
import { Tally } from "@/lib/rules/decision/testing/histories/tally";
import { installJob } from "./real-job";
import { openRealSite } from "./real-site";

/** More would only make every start miss its deadline for the server. */
const JOBS_AT_ONCE = 10;

const THREE_STAGES = [
  { name: "fetch", kind: "input" },
  { name: "save", kind: "save" },
  { name: "notify", kind: "external" },
] as const;

export const REAL_SHAPES = (Object.keys(SHAPES) as Shape[]).filter((shape) => shape !== "reporting");

export interface Options {
  seed: string;
  jobs: number;
  days: number;
  shapes?: Shape[];
  /** Keeps the hosts' folders, with a trace of each job, and says where. */
  keep?(folder: string): void;
  onDay?(day: number, tally: Tally): void;
  /** Ends every process, and then the test. */
  signal?: AbortSignal;
}

/** The shapes take turns, and each round of them has other settings. */
function planJobs(count: number, shapes: Shape[]): JobPlan[] {
  return Array.from({ length: count }, (_, number) => {
    const shape = shapes[number % shapes.length]!;
    const turn = number + Math.floor(number / shapes.length);
    return {
      name: `${shape}-${number}`,
      shape,
      stages: shape === "staged" || shape === "marked" ? [...THREE_STAGES] : [{ name: "run", kind: "save" }],
      hosts: SHAPES[shape].periods === "daily" && turn % 3 === 0 ? 2 : 1,
      via: turn % 2 === 0 ? "agent" : "manual",
      overlap: shape === "files" || turn % 4 === 1 ? "hold" : "allow",
    };
  });
}

export async function safetyTest({
  seed,
  jobs,
  days,
  shapes = REAL_SHAPES,
  keep,
  onDay,
  signal,
}: Options): Promise<Tally> {
  const tally = new Tally();
  const traceOf = (name: string) => (line: string) =>
    appendFileSync(path.join(site.folder, `${name}.trace`), `${line}\n`);
  const histories = planJobs(jobs, shapes).map((plan) => new History(plan, seed, tally, keep && traceOf(plan.name)));
  const site = await openRealSite(histories, tally);
  keep?.(site.folder);

  async function forEach(step: (history: History) => Promise<void>): Promise<void> {
    const waiting = [...histories];
    const work = async () => {
      for (let history; (history = waiting.shift());) await step(history);
    };
    await Promise.all(Array.from({ length: JOBS_AT_ONCE }, work));
    site.startAgents();
  }

  try {
    for (const history of histories) {
      const job = await installJob(site, history);
      site.jobs.set(history.plan.name, job);
      history.job = job;
    }
    const aborted = new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
    signal?.throwIfAborted();
    const dice = new Dice(seed);
    await Promise.race([
      aborted,
      playDays({ site, histories, tally, dice, days, forEach, onDay: (day) => onDay?.(day, tally) }),
    ]);
    return tally;
  } finally {
    await site.close({ keepFiles: Boolean(keep) });
  }
}
