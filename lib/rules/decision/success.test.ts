import { describe, expect, it } from "vitest";
import { type Meaning, judgeOutcome } from "./success";

const signs = (...meanings: Meaning[]): { means: Meaning; reason: string }[] =>
  meanings.map((means) => ({ means, reason: `It says ${means}.` }));

describe("what counts as a success", () => {
  it.each<[Meaning[], string, string | undefined]>([
    [["success"], "succeeded", undefined],
    [["ended", "success"], "succeeded", undefined],
    [[], "unknown", "Nothing says that it succeeded."],
    [["ended"], "unknown", "It says ended."],
    [["success", "unknown"], "unknown", "It says unknown."],
    [["success", "running"], "running", undefined],
    [["success", "unknown", "failure"], "failed", "It says failure."],
  ])("%j is %s", (meanings, status, reason) => {
    const verdict = judgeOutcome(signs(...meanings));
    expect([verdict.status, verdict.reason]).toEqual([status, reason]);
  });

  it("does not believe a success that ended before it started, or before it was due", () => {
    const endedAt = Date.parse("2026-03-01T02:00:00Z");
    const later = endedAt + 3_600_000;
    expect(judgeOutcome(signs("success"), { startedAt: later, endedAt }).status).toBe("unknown");
    expect(judgeOutcome(signs("success"), { dueAt: later, endedAt }).reason).toContain("before it was due");
    expect(judgeOutcome(signs("success"), { dueAt: endedAt + 1000, endedAt }).status).toBe("succeeded");
  });
});
