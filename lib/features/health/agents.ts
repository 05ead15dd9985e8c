import { agentOnline } from "@/lib/core/jobs/job";
import { query } from "@/lib/platform/database/sql";
import type { PartHealth } from "@/lib/protocol/health";

/** Word for word the condition of the index "Job_needs_agent", so that other jobs are not read. */
const NEEDS_AGENT = `"definition" LIKE '%"via":"agent"%' AND NOT "paused"`;
const COLUMNS = `"agentName" AS "name", MAX("agentSeenAt") AS "seenAt"`;
/** A silent agent that no job needs for its resumes is taken as retired after this. */
const RETIRED_AFTER_MS = 3_600_000;

interface Row {
  name: string | null;
  seenAt: Date | bigint | number | null;
}

function partOf({ name, seenAt }: Row, now: Date): PartHealth {
  if (seenAt === null) return { kind: "agent", name, status: "unknown", at: null, cause: null };
  const agentSeenAt = new Date(Number(seenAt));
  const status = agentOnline({ agentSeenAt }, now) ? "ok" : "error";
  return { kind: "agent", name, status, at: agentSeenAt.toISOString(), cause: null };
}

/** Each agent by name. One with no name stands for the jobs whose agent has never called. */
export async function agentHealth(now: Date): Promise<PartHealth[]> {
  const recent = await query<Row>(
    `SELECT ${COLUMNS} FROM "Job" WHERE "agentSeenAt" > ? GROUP BY "agentName"`,
    new Date(now.getTime() - RETIRED_AFTER_MS),
  );
  const needed = await query<Row>(`SELECT ${COLUMNS} FROM "Job" WHERE ${NEEDS_AGENT} GROUP BY "agentName"`);
  // Where an agent is in both, the job that it has stopped asking for decides.
  const byName = new Map([...recent, ...needed].map((row) => [row.name, row]));
  return [...byName.values()].sort((a, b) => (a.name ?? "").localeCompare(b.name ?? "")).map((row) => partOf(row, now));
}
