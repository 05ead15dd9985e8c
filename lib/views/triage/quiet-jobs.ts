import { mustGet } from "@/lib/base/collections";
import { jobKey, storable } from "@/lib/base/fields";
import { jobsById } from "@/lib/core/jobs/find-job";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/latest-periods";
import { periodRow } from "@/lib/core/periods/period-row";
import { containing, query } from "@/lib/platform/database/sql";
import type { Triage } from "@/lib/protocol/periods";

const MOST_SHOWN = 60;
const STOPPED_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" < ${FIRST_QUIET_RANK}`;
const MOVING_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" BETWEEN ${quietRank("resuming")} AND ${quietRank("due")}`;

export async function quietJobs(search = ""): Promise<Triage["quietJobs"]> {
  const found = await query<{ id: number | bigint }>(
    `SELECT "id" FROM "Job" WHERE "id" NOT IN (${STOPPED_JOBS}) AND lower("key") LIKE lower(?) ESCAPE '!'
     ORDER BY "id" IN (${MOVING_JOBS}) DESC, "paused" DESC, "confirmed", "key" LIMIT ${MOST_SHOWN}`,
    containing(jobKey(storable(search))),
  );
  const ids = found.map(({ id }) => Number(id));
  const [jobs, latest] = [await jobsById(ids), await latestPeriods(ids)];
  return ids.map((id) => {
    const [job, row] = [mustGet(jobs, id), latest.get(id)];
    const { name, confirmed, paused, watched } = job;
    return { job: name, confirmed, paused, watched, latest: row ? periodRow(job, row) : null };
  });
}

export async function countJobs(): Promise<Triage["jobs"]> {
  const conditions: Record<keyof Triage["jobs"], string> = {
    total: "true",
    quiet: `"id" NOT IN (${STOPPED_JOBS})`,
    watched: `"watched"`,
    paused: `"paused"`,
    unconfirmed: `NOT "confirmed"`,
    withPendingChange: `"pendingChange" IS NOT NULL`,
  };
  const columns = Object.entries(conditions).map(
    ([name, condition]) => `COUNT(*) FILTER (WHERE ${condition}) AS "${name}"`,
  );
  const [counts = {}] = await query<Record<string, bigint>>(`SELECT ${columns.join(", ")} FROM "Job"`);
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Number(count)])) as Triage["jobs"];
}
