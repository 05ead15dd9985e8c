import { z } from "zod";
import { parseInput } from "@/lib/base/errors";

const YEAR_SECONDS = 365 * 86_400;

function milliseconds(defaultSeconds: number): z.ZodType<number> {
  const error = `Give a whole number of seconds, from 1 to ${YEAR_SECONDS}.`;
  return z
    .string()
    .optional()
    .transform((text) => Number(text || defaultSeconds))
    .pipe(z.int({ error }).min(1, { error }).max(YEAR_SECONDS, { error }))
    .transform((seconds) => seconds * 1000);
}

const environment = z.object({
  RESUMEGATE_REMIND_SECONDS: milliseconds(900),
  RESUMEGATE_ESCALATE_SECONDS: milliseconds(3600),
  RESUMEGATE_REPEAT_SECONDS: milliseconds(86_400),
  RESUMEGATE_CALM_SECONDS: milliseconds(1800),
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
  const env = parseInput(environment, process.env);
  return {
    remind: env.RESUMEGATE_REMIND_SECONDS,
    escalate: env.RESUMEGATE_ESCALATE_SECONDS,
    repeat: env.RESUMEGATE_REPEAT_SECONDS,
    calm: env.RESUMEGATE_CALM_SECONDS,
  };
}
