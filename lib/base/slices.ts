// Long work shares the server. SQLite's calls never yield, and its writers take turns, so such work goes in slices.
import { performance } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { chunks } from "./collections";

/** As many as can be judged and stored in about 20 ms. */
export const PERIODS_PER_SLICE = 100;

/** Below this share of a moment in use, nobody else is being served. */
const QUIET = 0.5;
const LONGEST_REST_MS = 100;

/**
 * Rests for as long as others keep the server busy, but no longer than the work before it took. A page needs many turns
 * of the event loop: with only one turn between slices, it would wait for as many slices.
 */
async function rest(workedMs: number): Promise<void> {
  const until = performance.now() + Math.min(workedMs, LONGEST_REST_MS);
  for (;;) {
    const before = performance.eventLoopUtilization();
    await setTimeout(2);
    if (performance.eventLoopUtilization(before).utilization < QUIET || performance.now() >= until) return;
  }
}

/** Does one slice of long work, then lets others in. Inside a transaction, other writers would still wait. */
export async function givingWay<Result>(slice: () => Promise<Result>): Promise<Result> {
  const began = performance.now();
  const result = await slice();
  await rest(performance.now() - began);
  return result;
}

/** Gives the result of each slice. There is no rest after the last, so a short list costs nothing more. */
export async function sliceBySlice<Item, Result>(
  items: readonly Item[],
  work: (some: Item[]) => Promise<Result>,
  size = PERIODS_PER_SLICE,
): Promise<Result[]> {
  const results: Result[] = [];
  const slices = chunks(items, size);
  for (const some of slices) results.push(await (some === slices.at(-1) ? work(some) : givingWay(() => work(some))));
  return results;
}

/** Runs on from `now`. A later slice must not judge a period at a time before another writer's. */
export function clockFrom(now: Date): () => Date {
  const began = performance.now();
  return () => new Date(now.getTime() + performance.now() - began);
}

const SLICE_MS = 15;

/** For a loop of many small steps. Await what it gives after each, and it rests once they have added up to a slice. */
export function pacer(): () => Promise<void> {
  let began = performance.now();
  return async () => {
    const workedMs = performance.now() - began;
    if (workedMs < SLICE_MS) return;
    await rest(workedMs);
    began = performance.now();
  };
}
