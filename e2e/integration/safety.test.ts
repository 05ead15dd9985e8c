import { expect, onTestFinished, test } from "vitest";
import { ENDINGS } from "@/lib/rules/decision/testing/histories/play-days";
import { safetyTest } from "../safety/safety-test";

// One job of each shape for two days. `npm run safety` plays many more.
test(
  "real kills and faults double no work, leave nothing wrongly green, and drop no start unheard",
  { timeout: 300_000 },
  async () => {
    const timeUp = new AbortController();
    onTestFinished(() => timeUp.abort());
    const tally = await safetyTest({ seed: "1", jobs: 8, days: 2, signal: timeUp.signal });

    expect(tally.examples).toEqual([]);
    expect(tally.faults.total).toBeGreaterThan(20);
    expect(tally.faults.of("restore")).toBe(1);
    expect(tally.endings.of(ENDINGS.start)).toBeGreaterThan(0);
    expect(tally.endings.of(ENDINGS.resume)).toBeGreaterThan(2);
  },
);
