import type { Run } from "./types";

/** Whole numbers, so that they come out the same in any order, and in any number of parts. */
export interface RunTotals {
  /** All but the refused starts. */
  worked: number;
  ended: number;
  /** How many of the ended runs have a duration. */
  timed: number;
  totalMs: number;
  longestMs: number;
  costMicroUsd: number;
  resumes: number;
}

const NO_RUNS: RunTotals = { worked: 0, ended: 0, timed: 0, totalMs: 0, longestMs: 0, costMicroUsd: 0, resumes: 0 };

export function hasEnded({ status }: Run): boolean {
  return status !== "running" && status !== "refused";
}

/** A record may give any cost, and JSON has no infinity. */
const capped = (sum: number): number => Math.min(sum, Number.MAX_SAFE_INTEGER);

export function addUpRuns(runs: Run[], others = NO_RUNS): RunTotals {
  const totals = { ...others };
  for (const run of runs) {
    totals.costMicroUsd = capped(totals.costMicroUsd + Math.round((run.costUsd ?? 0) * 1e6));
    if (run.orderId !== null) totals.resumes += 1;
    if (run.status !== "refused") totals.worked += 1;
    if (!hasEnded(run)) continue;
    totals.ended += 1;
    if (run.durationSeconds === null) continue;
    const ms = Math.round(run.durationSeconds * 1000);
    totals.timed += 1;
    totals.totalMs = capped(totals.totalMs + ms);
    totals.longestMs = Math.max(totals.longestMs, ms);
  }
  return totals;
}
