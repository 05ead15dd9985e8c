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
