import { jobKey, type PeriodKey } from "@/lib/base/fields";
import { lockJobs } from "@/lib/core/jobs/lock-jobs";
import type { Tx } from "@/lib/platform/database/driver";
import { loadPeriods } from "./load-periods";
import { periodId, type Period } from "./period";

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
