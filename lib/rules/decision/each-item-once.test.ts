import { afterAll, beforeAll, expect, test, vi } from "vitest";
import type { ItemAnswer } from "./items";
import { SimulatedBatch } from "./testing/simulated-batch";

const { SEED = "1", HISTORIES = "500" } = process.env;

// A block's size follows the pace of the work, which would make the same seed play another history.
beforeAll(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterAll(() => void vi.useRealTimers());

async function simulate(count: number, alwaysAnswers?: ItemAnswer) {
  const stories = [];
  for (let number = 0; number < count; number += 1)
    stories.push({ number, ...(await new SimulatedBatch(`${SEED} ${number}`, alwaysAnswers).play()) });
  return stories;
}

test("no item is sent twice or missed, whatever dies and however the list changes", { timeout: 0 }, async () => {
  const stories = await simulate(Number(HISTORIES));
  expect(stories.filter(({ twice, missed }) => twice.length + missed.length > 0).slice(0, 3)).toEqual([]);
  // Only a run of which the server never heard an item has to be finished by hand.
  expect(stories.filter(({ ending }) => !["ok", "close", "hand_off"].includes(ending)).slice(0, 3)).toEqual([]);
  expect(stories.filter(({ ending }) => ending === "hand_off").length).toBeLessThan(stories.length / 25);
  for (const fault of [
    "killed",
    "disk lost",
    "disk lost after going on alone",
    "doubt beyond the block",
    "list changed",
  ])
    expect(stories.filter(({ faults }) => faults.has(fault)).length, fault).toBeGreaterThan(stories.length / 25);
});

test.each([
  ["yes", "missed"],
  ["no", "twice"],
] as const)("the simulation catches someone who always answers %s", async (answer, flaw) => {
  expect((await simulate(40, answer)).flatMap((story) => story[flaw])).not.toEqual([]);
});
