// A crowd's substance is made from the sum of its runs' digests, so that the runs which are not loaded can be one number.
import { createHash } from "node:crypto";
import { digest } from "@/lib/base/digest";
import { runSubstance, substance } from "@/lib/rules/decision/freshness";
import type { JudgedRun, PeriodFacts } from "@/lib/rules/decision/types";
import type { Period } from "./period";

/** No digest begins with it. */
const MARK = "+";

export function sumOfSubstances(runs: JudgedRun[], others = "0"): string {
  let sum = BigInt(`0x${others}`);
  for (const run of runs.filter(({ status }) => status !== "refused")) {
    const hash = createHash("sha256").update(JSON.stringify(runSubstance(run)));
    sum += BigInt(`0x${hash.digest("hex")}`);
  }
  return BigInt.asUintN(256, sum).toString(16);
}

/** Once it has been a crowd, a period keeps this form. */
export function hasSummedSubstance({ row }: Period): boolean {
  return row.substance.startsWith(MARK);
}

export function summedSubstance({ resting }: Period, facts: PeriodFacts, runs: JudgedRun[]): string {
  return MARK + digest(substance(facts, []) + sumOfSubstances(runs, resting?.substance));
}
