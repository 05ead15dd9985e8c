import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/base/collections";
import { asReason } from "@/lib/base/statement";
import type { Job, JobHost } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { factsOf } from "@/lib/core/periods/period";
import { serverSays } from "@/lib/core/periods/server-says";
import { findRuns } from "@/lib/core/records/place-records";
import { storeRecords } from "@/lib/core/records/store-records";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { LeaseInput, NewsForHost } from "@/lib/protocol/leases";
import { judgeRuns } from "@/lib/rules/decision/judge-runs";
import type { RefusalCause } from "@/lib/rules/decision/report";
import { isStopped, type State } from "@/lib/rules/decision/types";

// What a start tells the server about its host, and what the host is told for the times when it cannot ask.

const MOST_HOSTS = 10;
/** Longer than a month, so that the hosts of a monthly job know of each other. */
const HOST_KEPT_MS = 35 * 86_400_000;
const SEEN_AGAIN_MS = 3_600_000;
const CLOCKS_AGREE_SECONDS = 60;
const RECENT_PERIODS = 20;
const SETTLED: string[] = ["ok", "closed"] satisfies State[];
const HELD: Partial<Record<State, RefusalCause>> = { ok: "done", closed: "closed", resuming: "resuming" };

/** Keeps the job's list of hosts up to date. Most starts change nothing, and write nothing. */
export async function noteHost(tx: Tx, job: Job, { host: name, runner }: LeaseInput, now: Date): Promise<void> {
  if (!name) return;
  const key = runner?.hostKey ?? name;
  const known = job.hosts.find((each) => each.key === key);
  const ahead = runner ? Math.round((Date.parse(runner.hostTime) - now.getTime()) / 1000) : 0;
  const clockMoved = Math.abs(ahead - (known?.clockAheadSeconds ?? Infinity)) > CLOCKS_AGREE_SECONDS / 4;
  const age = (seenAt: string): number => Math.abs(now.getTime() - Date.parse(seenAt));
  const host: JobHost = {
    key,
    name,
    seenAt: known && age(known.seenAt) < SEEN_AGAIN_MS ? known.seenAt : now.toISOString(),
    clockAheadSeconds:
      Math.abs(ahead) <= CLOCKS_AGREE_SECONDS ? null : clockMoved ? ahead : (known?.clockAheadSeconds ?? null),
    changedVariables: Object.fromEntries(runner?.keptRuns.filter(([, names]) => names.length > 0) ?? []),
  };
  const others = job.hosts.filter((each) => each !== known && age(each.seenAt) < HOST_KEPT_MS);
  const next = {
    hosts: [host, ...others].slice(0, MOST_HOSTS),
    runner: runner ? { kind: runner.kind, mentionsPeriod: runner.mentionsPeriod } : job.runner,
  };
  if (!isDeepStrictEqual(next, { hosts: job.hosts, runner: job.runner })) await saveJobs(tx, Object.assign(job, next));
}

/** Ends the runs that still count as live. One that has gone silent is left: a person may be deciding about it. */
export async function endDeadRuns(tx: Tx, actor: Actor, job: Job, runIds: string[], now: Date): Promise<void> {
  const found = await findRuns(job, runIds);
  const periods = await loadPeriods(
    [job],
    found.map((run) => run.periodId),
  );
  const records = [...periods.values()].flatMap((period) =>
    judgeRuns(factsOf(period), now.getTime())
      .filter(({ runId, verdict }) => runIds.includes(runId) && ["running", "overdue"].includes(verdict.reason))
      .map(({ runId, lastSeenAt }) => ({
        job: job.name,
        period: period.row.name,
        runId,
        status: "unknown" as const,
        lastSeenAt: new Date(lastSeenAt + 1).toISOString(),
        ...asReason(serverSays("processGone")),
      })),
  );
  if (records.length > 0) await storeRecords(tx, [{ actor, records }], now);
}

export async function newsForHost(tx: Tx, job: Job, keptRuns: string[]): Promise<NewsForHost> {
  const runs = await findRuns(job, keptRuns);
  const periods = await findRows(
    "Period",
    "id",
    runs.map((run) => run.periodId),
  );
  const settled = new Set(periods.filter(({ state }) => SETTLED.includes(state)).map(({ id }) => id));
  const recent = await tx.period.findMany({
    where: { jobId: job.id, reason: { not: "no_runs" } },
    orderBy: { sortAt: "desc" },
    take: RECENT_PERIODS,
    select: { name: true, state: true, reason: true },
  });
  return {
    settledRuns: [...groupBy(runs, (run) => run.runId)]
      .filter(([, places]) => places.every((run) => settled.has(run.periodId)))
      .map(([runId]) => runId),
    heldPeriods: recent.flatMap(({ name, state, reason }) => {
      const cause = isStopped(state as State) ? "stopped" : HELD[state as State];
      return cause && reason !== "nothing_to_do" ? [[name, cause]] : [];
    }),
  };
}
