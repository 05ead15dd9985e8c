import { z } from "zod";
import { parseInput } from "@/lib/base/errors";

const YEAR_SECONDS = 365 * 86_400;

function seconds(defaultSeconds: number): z.ZodType<number> {
  const error = `Give a whole number of seconds, from 1 to ${YEAR_SECONDS}.`;
  return z
    .string()
    .optional()
    .transform((text) => Number(text || defaultSeconds))
    .pipe(z.int({ error }).min(1, { error }).max(YEAR_SECONDS, { error }));
}

export const alertVariables = z.object({
  RESUMEGATE_REMIND_SECONDS: seconds(900).describe("The time between reminders."),
  RESUMEGATE_ESCALATE_SECONDS: seconds(3600).describe(
    "The time from an alert's first message until it goes to the lead.",
  ),
  RESUMEGATE_REPEAT_SECONDS: seconds(86_400).describe(
    "The time between the lead's messages about an open stop, taken or not.",
  ),
  RESUMEGATE_CALM_SECONDS: seconds(1800).describe("How long a frequent job has to succeed before its alert closes."),
});

/** In milliseconds. */
export interface AlertDelays {
  /** Between reminders of a stop that nobody has taken. */
  remind: number;
  /** Until such a stop goes to the lead. */
  escalate: number;
  /** Between the lead's messages about a stop that stays open, taken or not. */
  repeat: number;
  /** How long a frequent job has to stay well before it counts as recovered. */
  calm: number;
}

export function alertDelays(): AlertDelays {
  const env = parseInput(alertVariables, process.env);
  return {
    remind: env.RESUMEGATE_REMIND_SECONDS * 1000,
    escalate: env.RESUMEGATE_ESCALATE_SECONDS * 1000,
    repeat: env.RESUMEGATE_REPEAT_SECONDS * 1000,
    calm: env.RESUMEGATE_CALM_SECONDS * 1000,
  };
}
