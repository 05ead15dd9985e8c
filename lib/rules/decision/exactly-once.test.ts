import { expect, test } from "vitest";
import { ENDINGS } from "./testing/histories/play-days";
import { Tally } from "./testing/histories/tally";
import { type Simulation, simulateHistory } from "./testing/simulated-job";

const { SEED = "1", HISTORIES, HISTORY, GRAPH } = process.env;

async function simulate(count: number, more: Partial<Simulation> = {}): Promise<Tally> {
  const tally = new Tally();
  for (let number = 0; number < count; number += 1) await simulateHistory(tally, { seed: SEED, number, ...more });
  return tally;
}

test(
  "no work is done twice, nothing is green without its work, and no start is dropped unheard",
  { timeout: 0 },
  async () => {
    const tally = await simulate(Number(HISTORIES ?? 1000));
    if (HISTORIES) process.stdout.write(`Seed ${SEED}: ${HISTORIES} histories\n\n${tally}\n`);
    expect(tally.examples).toEqual([]);
    // A runner that refused everything, or a gate that always handed off, would be safe too, and useless.
    expect(tally.shareOf(ENDINGS.start)).toBeGreaterThan(0.2);
    expect(tally.shareOf(ENDINGS.resume)).toBeGreaterThan(0.3);
    expect(tally.shareOf(ENDINGS.closed)).toBeGreaterThan(0.05);
    expect(tally.shareOf(ENDINGS.declined) + tally.shareOf(ENDINGS.handedOff)).toBeLessThan(0.15);
    expect(tally.shareOf(ENDINGS.missing)).toBeLessThan(0.02);
  },
);

test("the same holds on random graphs, whose stages run side by side", { timeout: 0 }, async () => {
  const tally = await simulate(Number(HISTORIES ?? 600), { graph: true });
  if (HISTORIES) process.stdout.write(`Seed ${SEED}: ${HISTORIES} histories of graphs\n\n${tally}\n`);
  expect(tally.examples).toEqual([]);
  for (const event of ["stages begun beside another", "reruns made outside"])
    expect(tally.events.of(event)).toBeGreaterThan(20);
  expect(tally.shareOf(ENDINGS.resume)).toBeGreaterThan(0.3);
  expect(tally.shareOf(ENDINGS.declined) + tally.shareOf(ENDINGS.handedOff)).toBeLessThan(0.25);
  expect(tally.shareOf(ENDINGS.missing)).toBeLessThan(0.02);
});

test.each([
  ["yes", "wronglyGreen"],
  ["no", "twice"],
] as const)("the simulation catches someone who always answers %s", async (alwaysAnswers, flaw) => {
  for (const graph of [false, true])
    expect((await simulate(50, { alwaysAnswers, graph })).flaws[flaw].size).toBeGreaterThan(0);
});

test.runIf(HISTORY)("one history, step by step", async () => {
  const lines: string[] = [];
  await simulateHistory(new Tally(), {
    seed: SEED,
    number: Number(HISTORY),
    graph: !!GRAPH,
    trace: (line) => lines.push(line),
  });
  process.stdout.write(`${lines.join("\n")}\n`);
});
