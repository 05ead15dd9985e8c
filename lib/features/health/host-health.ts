import { because } from "@/lib/base/cause";
import { agentOnline } from "@/lib/core/jobs/job";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { horizon } from "@/lib/platform/database/clock-skew";
import { read } from "@/lib/platform/database/database";
import { query } from "@/lib/platform/database/sql";
import type { PartHealth } from "@/lib/protocol/health";
import type { HostView } from "@/lib/protocol/jobs";

/** Word for word the condition of the index "Job_needs_agent", so that other jobs are not read. */
const NEEDS_AGENT = `"definition" LIKE '%"via":"agent"%' AND NOT "paused"`;
/** A silent agent that no job needs for its resumes is taken as retired after this. */
const RETIRED_AFTER_MS = 3_600_000;

function partOf(name: string | null, seenAt: Date | number | null, now: Date): PartHealth {
  if (seenAt === null) return { kind: "agent", name, status: "unknown", at: null, cause: null };
  const agentSeenAt = new Date(seenAt);
  const status = agentOnline({ agentSeenAt }, now) ? "ok" : "error";
  return { kind: "agent", name, status, at: agentSeenAt.toISOString(), cause: null };
}

/** Each agent by name. One with no name stands for the jobs whose agent has never called. */
export async function agentHealth(now: Date): Promise<PartHealth[]> {
  const recent = await read().job.groupBy({
    by: "agentName",
    where: { archivedAt: null, agentSeenAt: { gt: new Date(now.getTime() - RETIRED_AFTER_MS) } },
    _max: { agentSeenAt: true },
  });
  const needed = await query<{ agentName: string | null; seenAt: Date | number | null }>(
    `SELECT "agentName", MAX("agentSeenAt") AS "seenAt" FROM "Job" WHERE ${NEEDS_AGENT} AND "archivedAt" IS NULL GROUP BY "agentName"`,
  );
  // Where an agent is in both, the job that it has stopped asking for decides.
  const parts = new Map(recent.map(({ agentName, _max }) => [agentName, partOf(agentName, _max.agentSeenAt, now)]));
  for (const { agentName, seenAt } of needed) parts.set(agentName, partOf(agentName, seenAt, now));
  return [...parts.values()].sort((a, b) => (a.name ?? "").localeCompare(b.name ?? ""));
}

/** Word for word the condition of the index "Job_clock_differs", so that other jobs are not read. */
const CLOCK_DIFFERS = `REPLACE("hosts", '"clockAheadSeconds":null', '') LIKE '%"clockAheadSeconds":%'`;
/** Longer than a daily job's gap. A host that has been retired or put right then stops showing as a fault. */
const FORGET_AFTER_MS = 25 * 3_600_000;
/** A wrong server clock marks every job, and these are enough to say so. */
const MOST_JOBS = 500;

/** The watcher leaves a pass that is dated ahead only where it cannot tell that its own clock is the right one. */
async function serverClock(now: Date): Promise<PartHealth[]> {
  const pass = await read().watcherPass.findUnique({ where: { id: 1 } });
  if (!pass || pass.at <= horizon(now)) return [];
  const why = because(channelError("clockBehind", { now: now.toISOString(), usedAt: pass.at.toISOString() }));
  return [{ kind: "clock", name: null, status: "error", at: null, ...why }];
}

/** Each host whose clock differed from the server's at a recent start. */
async function hostClocks(now: Date): Promise<PartHealth[]> {
  const rows = await query<{ hosts: string }>(
    `SELECT "hosts" FROM "Job" WHERE ${CLOCK_DIFFERS} AND "archivedAt" IS NULL LIMIT ${MOST_JOBS}`,
  );
  const starts = rows
    .flatMap(({ hosts }) => JSON.parse(hosts) as HostView[])
    .filter(({ seenAt }) => now.getTime() - Date.parse(seenAt) < FORGET_AFTER_MS)
    .sort((a, b) => a.seenAt.localeCompare(b.seenAt));
  const latest = [...new Map(starts.map((host) => [host.key, host])).values()];
  return latest.flatMap(({ name, clockAheadSeconds }): PartHealth[] =>
    clockAheadSeconds ? [{ kind: "clock", name, status: "error", at: null, cause: null, clockAheadSeconds }] : [],
  );
}

export async function clockHealth(now: Date): Promise<PartHealth[]> {
  return [...(await serverClock(now)), ...(await hostClocks(now))];
}
