import { expect, test } from "vitest";
import { REASONS, STATES } from "@/lib/rules/decision/types";
import { lookOf } from "./state-look";

const greenStates = (jobConfirmed) =>
  STATES.filter((state) => REASONS.some((reason) => lookOf({ state, reason }, jobConfirmed).tone === "tone-green"));

test("only a done period of a confirmed job is green", () => {
  expect(greenStates(true)).toEqual(["ok"]);
  expect(greenStates(false)).toEqual([]);
});

test("reported differs from verified in word, icon and fill", () => {
  const reported = lookOf({ state: "ok", reason: "reported" }, true);
  const verified = lookOf({ state: "ok", reason: "verified" }, true);
  for (const part of ["word", "icon", "hollow"]) expect(reported[part]).not.toBe(verified[part]);
});

test("a run that ended in failure is called failed, and one that may still be running is not", () => {
  const wordOf = (reason) => lookOf({ state: "unknown", reason }, true).word;
  for (const reason of ["partial_write", "no_detail", "failed_after_last_stage"])
    expect(wordOf(reason)).toBe("failed_may_have_written");
  for (const reason of ["silent", "overdue", "source_silent", "reported_unknown", "restored"])
    expect(wordOf(reason)).toBe("unknown");
});
