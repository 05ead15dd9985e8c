import { v7 as uuid } from "uuid";
import type { Period } from "@/lib/core/periods/period";
import { driver, read, write } from "@/lib/platform/database/database";
import type { CounterStep, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, insertRows } from "@/lib/platform/database/sql";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { hasEnded } from "@/lib/rules/decision/run-totals";
import type { StoppedState } from "@/lib/rules/decision/types";
import type { PeriodFigures } from "./period-figures";

/** The upper bounds of the histograms' buckets, in seconds. Amounts are stored by them, so add bounds and drop none. */
export const BUCKETS = [1, 10, 30, 60, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 86_400, 259_200, Infinity];

export const RUN_RESULTS = ["ok", "stopped"] as const;
export type Histogram = "duration" | "acknowledge" | "recover";

type CounterName =
  | `runs ${(typeof RUN_RESULTS)[number]}`
  | `stops ${StoppedState}`
  | "resumes"
  | "costMicroUsd"
  | `${Histogram} ms`
  | `${Histogram} ${string}`;

/** Whole numbers, so that a sum cannot fall by being rounded in another order. */
export type Amounts = Partial<Record<CounterName, number>>;

function add(amounts: Amounts, name: CounterName, amount = 1): void {
  if (amount > 0) amounts[name] = (amounts[name] ?? 0) + amount;
}

function observe(amounts: Amounts, histogram: Histogram, ms: number, count = 1): void {
  add(amounts, `${histogram} ${BUCKETS.find((seconds) => ms <= seconds * 1000)}`, count);
  add(amounts, `${histogram} ms`, Math.round(ms) * count);
}

/** Counts what is new in a period's figures. A correction takes nothing back, because a counter never falls. */
export function countNews(
  amounts: Amounts,
  [period, { runs }]: [Period, PeriodJudgement],
  before: PeriodFigures | undefined,
  [, , , [ended, , , cost, resumes], stop, count]: PeriodFigures,
): void {
  const [, , , [endedBefore, , , costBefore, resumesBefore] = [0, 0, 0, 0, 0], stopBefore] = before ?? [];
  if (ended > endedBefore) {
    const heard = new Set([...period.unsaved.runs].map(({ runId }) => runId));
    for (const run of runs.filter((each) => heard.has(each.runId) && hasEnded(each)).slice(endedBefore - ended)) {
      add(amounts, run.verdict.state === "ok" ? "runs ok" : "runs stopped");
      if (run.durationSeconds !== null) observe(amounts, "duration", run.durationSeconds * 1000);
    }
  }
  add(amounts, "costMicroUsd", cost - costBefore);
  add(amounts, "resumes", resumes - resumesBefore);
  if (!stop) return;
  if (!stopBefore) add(amounts, `stops ${stop.state}`, count);
  if (stop.acknowledgedAt !== undefined && stopBefore?.acknowledgedAt === undefined)
    observe(amounts, "acknowledge", stop.acknowledgedAt - stop.at, count);
  if (stop.recoveredAt !== undefined && stopBefore?.recoveredAt === undefined)
    observe(amounts, "recover", stop.recoveredAt - stop.at, count);
}

export async function storeAmounts(tx: Tx, amounts: Amounts): Promise<void> {
  if (Object.keys(amounts).length > 0)
    await insertRows(tx, "CounterStep", [{ id: uuid(), amounts: JSON.stringify(amounts) }]);
}

function sumOf(steps: CounterStep[]): Amounts {
  const sum: Amounts = {};
  for (const { amounts } of steps)
    for (const [name, amount] of Object.entries(JSON.parse(amounts) as Amounts)) add(sum, name as CounterName, amount);
  return sum;
}

/** In one statement, so that steps which are being merged count once. */
export async function readCounters(): Promise<Amounts> {
  return sumOf(await read().counterStep.findMany());
}

const MANY_STEPS = 100;

/** Puts one row in the place of many, if there are many. Gives whether there were. */
export async function mergeCounterSteps(): Promise<boolean> {
  if ((await read().counterStep.count()) < MANY_STEPS) return false;
  await write(async (tx) => {
    await driver().lockName(tx, "counter steps");
    const steps = await tx.counterStep.findMany({ orderBy: { id: "asc" }, take: IDS_AT_ONCE });
    await tx.counterStep.deleteMany({ where: { id: { in: steps.map(({ id }) => id) } } });
    await storeAmounts(tx, sumOf(steps));
  });
  return true;
}
