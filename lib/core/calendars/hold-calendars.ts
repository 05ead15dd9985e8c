import { driver } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";

/** Keeps a calendar from being removed while a job takes it up. Whoever holds this takes no job's lock after it. */
export function holdCalendars(tx: Tx): Promise<void> {
  return driver().lockName(tx, "calendars");
}
