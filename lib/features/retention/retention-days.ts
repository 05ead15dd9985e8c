import { z } from "zod";
import { parseInput } from "@/lib/base/errors";

// A day's summary is known to be sent by its delivery, which therefore has to outlive the day.
const error = "Give a whole number of days from 7 to 36500, or 0 to keep everything.";

const environment = z.object({
  RESUMEGATE_RETENTION_DAYS: z
    .string()
    .optional()
    .transform((text) => Number(text || 400))
    .pipe(z.int({ error }).refine((days) => days === 0 || (days >= 7 && days <= 36_500), error)),
});

/** Null where everything is kept. */
export function retentionDays(): number | null {
  return parseInput(environment, process.env).RESUMEGATE_RETENTION_DAYS || null;
}
