import { chunks, groupBy } from "@/lib/base/collections";
import { PERIOD_COUNT } from "@/lib/core/periods/stops-matching";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, findRows, idList, placesFor, query } from "@/lib/platform/database/sql";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isStopped } from "@/lib/rules/decision/types";

/** What a period is to its alert, and how bad that is. A worse stop is news even where an alert is open already. */
export const SEVERITY = { waiting: 0, resuming: 0, running: 0, missed: 1, failed: 2, wrote: 3, double_start: 3 };

export type Phase = keyof typeof SEVERITY;

export function isStop(phase: Phase | null): boolean {
  return phase === "missed" || phase === "failed" || phase === "wrote";
}

/** Null where there is nothing to follow. A refused start is no run, so it is no double start either. */
export function phaseOf({ verdict, counted }: PeriodJudgement, mayHaveWritten: boolean): Phase | null {
  const { state } = verdict;
  if (isStopped(state)) return mayHaveWritten ? "wrote" : state === "not_started" ? "missed" : "failed";
  if (state === "resuming") return "resuming";
  if (state !== "running") return null;
  return counted.filter((run) => run.verdict.state === "running").length > 1 ? "double_start" : "running";
}

/** A period of an alert that has not ended: it is stopped, or a run is under way after its stop. */
export type OpenStop = PeriodRecord & { alertPhase: Phase; pageAt: Date };

const PHASES = Object.keys(SEVERITY).map((phase) => `('${phase}')`);
/** Whether it is taken, and whether it is history. Word for word as in the index "Period_alert". */
const STANDING = `(CASE WHEN "ownerId" IS NULL THEN 0 ELSE 1 END + CASE WHEN "history" THEN 2 ELSE 0 END)`;

function firstInPhase(condition: string, order: string): string {
  return `(SELECT "id" FROM "Period" WHERE "alertId" = k."alert" AND "alertPhase" = k."phase" AND ${condition}
    ORDER BY ${order} LIMIT 1)`;
}

/**
 * By alert, the few open stops that stand for all of its, however many. Of those alike in phase and standing, these are
 * the newest that is due to page and the next that will be. With them come the one in each phase that was taken longest
 * ago, and the periods with the IDs in `named`. `nextStep` must ask nothing that these cannot answer.
 */
export async function leadingStops(
  alertIds: string[],
  named: string[],
  now: Date,
): Promise<Map<string | null, OpenStop[]>> {
  if (alertIds.length === 0) return new Map();
  const { select, json } = idList("Alert", alertIds);
  const found = await query<Record<"due" | "next" | "taken", string | null>>(
    `WITH "alerts" ("alert") AS (${select}), "phases" ("phase") AS (VALUES ${PHASES.join(", ")}),
       "standings" ("standing") AS (VALUES (0), (1), (2), (3)),
       "present" AS MATERIALIZED (
         SELECT * FROM (SELECT * FROM "alerts", "phases") k WHERE ${firstInPhase("TRUE", STANDING)} IS NOT NULL
       )
     SELECT ${firstInPhase(`${STANDING} = s."standing" AND "pageAt" <= ?`, `"pageAt" DESC, "since" DESC`)} AS "due",
       ${firstInPhase(`${STANDING} = s."standing" AND "pageAt" > ?`, `"pageAt"`)} AS "next",
       CASE WHEN s."standing" = 0
         THEN ${firstInPhase(`"ownedAt" IS NOT NULL AND "pageAt" <= ?`, `"ownedAt", "pageAt" DESC, "since" DESC`)} END AS "taken"
     FROM "present" k, "standings" s`,
    ...[json, now, now, now],
  );
  const ids = [...found.flatMap(({ due, next, taken }) => [due, next, taken]).filter((id) => id !== null), ...named];
  const open = (await findRows("Period", "id", ids)).filter((row): row is OpenStop => row.alertPhase !== null);
  return groupBy(open, (row) => row.alertId);
}

export interface OpenCount {
  alertId: string;
  alertPhase: Phase;
  owner: string | null;
  periods: number;
}

/** By alert. This reads every open stop, so it is for a message or a page, and not for each record. */
export async function countOpenStops(alertIds: string[]): Promise<Map<string, OpenCount[]>> {
  const counts: OpenCount[][] = [];
  for (const ids of chunks(alertIds, IDS_AT_ONCE)) {
    const sql = `SELECT "alertId", "alertPhase", "owner", ${PERIOD_COUNT} AS "periods" FROM "Period" p
      WHERE "alertId" IN (${placesFor(ids)}) AND "alertPhase" IS NOT NULL GROUP BY "alertId", "alertPhase", "owner"`;
    counts.push(await query<OpenCount>(sql, ...ids));
  }
  return groupBy(counts.flat(), (count) => count.alertId);
}

export const totalOf = (counts: OpenCount[]): number => counts.reduce((sum, { periods }) => sum + periods, 0);
