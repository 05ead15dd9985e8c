import type { FigureHour } from "@/lib/platform/database/driver";
import { idList, query } from "@/lib/platform/database/sql";
import { hourOf, weekOf } from "./weeks";

export interface TalliedHour extends FigureHour {
  /** Its week's: the first hour that has to be read from its periods. */
  hoursUntil: number;
}

/** The tallies that still hold of these jobs' hours from `from` up to `to`, which lie in one week. */
export function talliedHours(jobIds: number[], from: number, to: number): Promise<TalliedHour[]> {
  const { select, json } = idList("Job", jobIds);
  // One statement, so that the hours and their limit are of the same moment.
  return query<TalliedHour>(
    `SELECT h."jobId", h."hour", h."tally", w."hoursUntil"
     FROM "FigureWeek" w JOIN "FigureHour" h ON h."jobId" = w."jobId" AND h."hour" < w."hoursUntil"
     WHERE w."jobId" IN (${select}) AND w."week" = ? AND h."hour" BETWEEN ? AND ?`,
    json,
    weekOf(from),
    hourOf(from),
    hourOf(to - 1),
  );
}
