import type { Measure, Suggestion } from "@/lib/rules/decision/ranges";
import type { JobView } from "./jobs";

export interface ExpectedRanges {
  expected: JobView["expected"];
  /** From the job's latest successes. A measure that too few of them reported has none. */
  suggestions: Partial<Record<Measure, Suggestion>>;
}
