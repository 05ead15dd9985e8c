import type { Tx } from "@/lib/db/driver";
import { type PeriodKey, jobKey } from "@/lib/fields";
import { lockJobs } from "@/lib/jobs/lock-jobs";
import { loadPeriods } from "./load-periods";
import { type Period, periodId } from "./period";

export interface LockedPeriods {
  all: Period[];
  find: (key: PeriodKey) => Period | undefined;
}

/** For a verb on the periods of many jobs. Those that do not exist are left out. */
export async function lockPeriods(tx: Tx, keys: PeriodKey[]): Promise<LockedPeriods> {
  const jobs = await lockJobs(
    tx,
    keys.map(({ job }) => job),
  );
  const idOf = (key: PeriodKey): string => periodId(jobs.get(jobKey(key.job)) ?? { id: 0 }, key.period);
  const periods = await loadPeriods(jobs.values(), keys.map(idOf));
  return { all: [...periods.values()], find: (key) => periods.get(idOf(key)) };
}
