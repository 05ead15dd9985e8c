import { expect, test } from "vitest";
import type { KnownRun } from "@/lib/protocol/leases";
import type { OrderView } from "@/lib/protocol/orders";
import type { Stage } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import { reusedStages } from "./resume-checks";

const fetch: Stage = { name: "fetch", kind: "input", needs: [] };
const left: Stage = { name: "left", kind: "save", needs: ["fetch"] };
const right: Stage = { name: "right", kind: "save", needs: ["fetch"] };
const FORK = [fetch, left, right];

function reusedOn(stages: Stage[], confirmed = FORK) {
  const order = { stages: FORK, run: ["left"], continuedStages: [] } as unknown as OrderView;
  return reusedStages({ stages } as HostJob, order, confirmed, [{ status: "failed" } as KnownRun]);
}

test("the same graph will do in any order of listing", () => {
  expect(reusedOn([right, left, fetch])).toEqual(["right", "fetch"]);
});

test("a line of the same stages, as a wrapped command has, declines", () => {
  expect(() => reusedOn(FORK.map(({ name, kind }) => ({ name, kind })))).toThrow(
    /right \(save, needs fetch\).*but this host has/,
  );
});

test("a changed graph will do only if a person has confirmed it, and its reused stages are as they were", () => {
  const leftLater = [fetch, { ...left, needs: ["right"] }, right];
  const rightLater = [fetch, left, { ...right, needs: ["left"] }];
  expect(() => reusedOn(leftLater)).toThrow("but this host has");
  expect(reusedOn(leftLater, leftLater)).toEqual(["fetch", "right"]);
  expect(() => reusedOn(rightLater, rightLater)).toThrow("but this host has");
});
