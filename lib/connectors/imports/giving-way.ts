import { setTimeout } from "node:timers/promises";

const SHARE_LEFT_TO_OTHERS = 0.1;

/**
 * Does one step of long work, then rests. SQLite's calls never yield, and a page needs many turns of the event loop:
 * with only one turn between steps, it would wait for as many steps.
 */
export async function givingWay<Result>(step: () => Promise<Result>): Promise<Result> {
  const began = performance.now();
  const result = await step();
  await setTimeout(Math.min(100, (performance.now() - began) * SHARE_LEFT_TO_OTHERS));
  return result;
}
