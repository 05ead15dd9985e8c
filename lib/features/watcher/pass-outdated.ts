import { lockJobs } from "@/lib/core/jobs/lock-jobs";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { read, write } from "@/lib/platform/database/database";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";

const SLICE = 500;
const OUTDATED = { rulesVersion: { lt: RULES_VERSION } };
const select = { id: true, job: { select: { name: true } } } as const;

/** Judges again one slice of the periods whose verdicts were cached under earlier rules: open ones, then the newest. */
export async function passOutdated(now: Date): Promise<void> {
  const newest = await read().period.findMany({
    where: OUTDATED,
    orderBy: [{ rulesVersion: "desc" }, { sortAt: "desc" }],
    take: SLICE,
    select,
  });
  if (newest.length === 0) return;
  const where = { ...OUTDATED, rank: { lt: quietRank("paused") } };
  const open = await read().period.findMany({ where, orderBy: { rank: "asc" }, take: SLICE, select });
  const slice = [...open, ...newest].slice(0, SLICE);
  await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      slice.map(({ job }) => job.name),
    );
    const periods = await loadPeriods(jobs.values(), [...new Set(slice.map(({ id }) => id))]);
    // One that another server has reached meanwhile was judged at a later time than `now`.
    const outdated = [...periods.values()].filter(({ row }) => row.rulesVersion < RULES_VERSION);
    await settle(tx, outdated, now);
  });
}
