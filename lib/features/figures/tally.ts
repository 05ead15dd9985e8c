import type { StoppedState } from "@/lib/rules/decision/types";
import { OUTCOMES, type PeriodFigures, type RunSums } from "./period-figures";

/** Stops are few, so each is kept. That makes medians exact, and lets nights be counted in any time zone. */
export type TalliedStop = [
  at: number,
  state: StoppedState,
  stage: string | null,
  acknowledgeMs: number | null,
  recoverMs: number | null,
  isOkNow: boolean,
  /** Set where it stands for the stops of a span's periods. */
  count?: number,
];

/** The figures of some periods, added up. `outcomes` is in the order of `OUTCOMES`. */
export type Tally = [outcomes: number[], longestMs: number, sums: RunSums, stops: TalliedStop[]];

export function emptyTally(): Tally {
  return [OUTCOMES.map(() => 0), 0, [0, 0, 0, 0, 0], []];
}

function addEach(totals: number[], amounts: number[]): void {
  for (let at = 0; at < totals.length; at += 1) totals[at] = (totals[at] ?? 0) + (amounts[at] ?? 0);
}

export function addPeriod(tally: Tally, [, outcome, longestMs, sums, stop, count]: PeriodFigures): void {
  if (outcome === null) return;
  const place = OUTCOMES.indexOf(outcome);
  tally[0][place] = (tally[0][place] ?? 0) + (count ?? 1);
  tally[1] = Math.max(tally[1], longestMs);
  addEach(tally[2], sums);
  if (!stop) return;
  const until = (time?: number): number | null => (time === undefined ? null : time - stop.at);
  const { at, state, stage = null, acknowledgedAt, recoveredAt } = stop;
  const tallied: TalliedStop = [at, state, stage, until(acknowledgedAt), until(recoveredAt), outcome === "ok"];
  if (count) tallied[6] = count;
  tally[3].push(tallied);
}

export function addTally(tally: Tally, [outcomes, longestMs, sums, stops]: Tally): Tally {
  addEach(tally[0], outcomes);
  tally[1] = Math.max(tally[1], longestMs);
  addEach(tally[2], sums);
  for (const stop of stops) tally[3].push(stop);
  return tally;
}
