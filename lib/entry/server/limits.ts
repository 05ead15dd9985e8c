import { z } from "zod";
import { parseInput } from "@/lib/base/errors";

function wholeNumber(least: number, most: number, unset: number): z.ZodType<number> {
  const error = `Give a whole number from ${least} to ${most}.`;
  return z
    .string()
    .optional()
    .transform((text) => Number(text || unset))
    .pipe(z.int({ error }).min(least, { error }).max(most, { error }));
}

export const limitVariables = z.object({
  RESUMEGATE_STALL_SECONDS: wholeNumber(1, 300, 30).describe(
    "How long a request's headers, or a pause in its body, may take.",
  ),
  RESUMEGATE_STREAMS_PER_TOKEN: wholeNumber(1, 100_000, 1000).describe(
    "The most event streams and long polls that one caller may have open.",
  ),
});

export interface Limits {
  /** How long a request's headers may take, and how long its body may stand still. */
  stallMs: number;
  /** Event streams and long polls. */
  streamsPerToken: number;
}

let known: Limits | undefined;

/** The limits that can be set. docs/operations/limits.md has them all. */
export function limits(): Limits {
  if (known) return known;
  const env = parseInput(limitVariables, process.env);
  return (known = { stallMs: env.RESUMEGATE_STALL_SECONDS * 1000, streamsPerToken: env.RESUMEGATE_STREAMS_PER_TOKEN });
}
