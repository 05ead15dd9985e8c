import type { DrillInput } from "@/lib/protocol/drills";
import type { Counts } from "./test-destination";

export type Verdict = Omit<DrillInput["results"][number], "drill">;

export const passed = (detail: string): Verdict => ({ outcome: "passed", detail });
export const failed = (detail: string): Verdict => ({ outcome: "failed", detail });
export const skipped = (detail: string): Verdict => ({ outcome: "skipped", detail });
export const cannotTell = (detail: string): Verdict => ({ outcome: "cannot_tell", detail });

export function sameCounts(one: Counts, other: Counts): boolean {
  return Object.entries(one).every(([stage, count]) => other[stage] === count);
}
