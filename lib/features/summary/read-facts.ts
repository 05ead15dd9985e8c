import { chunks } from "@/lib/base/collections";
import { pacer } from "@/lib/base/slices";
import { jobFromRow, openPause, type Job } from "@/lib/core/jobs/job";
import { NOT_OK } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, WAITING_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { summaryOf } from "@/lib/core/periods/stored-summary";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { readParts } from "@/lib/features/health/read-parts";
import { jobFilter } from "@/lib/features/outbox/routing";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import { batchesOf, mainBatch, type Batch } from "@/lib/protocol/batches";
import type { PartHealth, UnwatchedSpan } from "@/lib/protocol/health";
import type { Reason, StoppedState } from "@/lib/rules/decision/types";
import { DAY } from "@/lib/rules/schedule/wall-clock";

export interface StoppedJob {
  job: string;
  /** Of its worst stop. */
  period: string;
  state: StoppedState;
  reason: Reason;
  rank: number;
  since: Date;
  owner: string | null;
  batch?: Batch;
  stops: number;
}

export interface SummaryFacts {
  from: Date;
  to: Date;
  jobs: number;
  /** Periods that ended between `from` and `to`. `unconfirmed` are done, but by a job that nobody has confirmed. */
  ended: { verified: number; reported: number; unconfirmed: number; closed: number };
  underWay: number;
  /** Worst first. */
  stopped: StoppedJob[];
  /** The jobs that have no stop but one that waits, for another job or for its turn in a plan. */
  waiting: string[];
  paused: { job: string; since: Date; reason: string | null }[];
  /** The jobs that were archived, and have run again. */
  returned: string[];
  unconfirmed: string[];
  unscheduled: string[];
  /** Those that are not known to be well. */
  parts: PartHealth[];
  unwatched: UnwatchedSpan[];
}

const BATCH = 500;
/** A job that runs every minute has 6,000 periods to look at. */
const COUNTED_AT_ONCE = 5;
/** A period is found by its slot, which can lie well before its end. */
const SLOT_BEFORE_END_MS = 3 * DAY;

async function* jobsHeardBy({ rules }: LiveChannel): AsyncGenerator<Job[]> {
  const hears = jobFilter(rules);
  for (let after = 0; ;) {
    const rows = await read().job.findMany({
      where: { id: { gt: after }, archivedAt: null },
      orderBy: { id: "asc" },
      take: BATCH,
    });
    const last = rows.at(-1);
    if (!last) return;
    after = last.id;
    yield rows.map(jobFromRow).filter(({ name, definition }) => hears(name, definition.tags ?? []));
  }
}

async function countEnded(facts: SummaryFacts, jobs: Job[]): Promise<void> {
  const unconfirmed = new Set(jobs.filter((job) => !job.confirmed).map(({ id }) => id));
  const groups = await read().period.groupBy({
    by: ["jobId", "state", "reason"],
    where: {
      jobId: { in: jobs.map(({ id }) => id) },
      sortAt: { gte: new Date(facts.from.getTime() - SLOT_BEFORE_END_MS) },
      since: { gt: facts.from, lte: facts.to },
      state: { in: ["ok", "closed"] },
    },
    _count: { _all: true, spanCount: true },
    _sum: { spanCount: true },
  });
  for (const { jobId, state, reason, _count, _sum } of groups) {
    if (reason === "no_runs") continue;
    const count = _count._all - _count.spanCount + (_sum.spanCount ?? 0);
    const done = unconfirmed.has(jobId) ? "unconfirmed" : reason === "reported" ? "reported" : "verified";
    facts.ended[state === "closed" ? "closed" : done] += count;
  }
}

async function addOpenPeriods(facts: SummaryFacts, names: Map<number, string>): Promise<void> {
  const rows = await query<
    Pick<PeriodRecord, "jobId" | "name" | "state" | "reason" | "rank" | "since" | "owner" | "summary" | "spanCount">
  >(
    `SELECT "jobId", "name", "state", "reason", "rank", "since", "owner", "summary", "spanCount" FROM "Period"
     WHERE ${NOT_OK} AND "rank" <= ${quietRank("due")} ORDER BY "rank", "since"`,
  );
  const byJob = new Map<string, StoppedJob>();
  const waiting = new Set<string>();
  for (const { jobId, name: period, state, reason, summary, spanCount, ...row } of rows) {
    const job = names.get(jobId);
    if (job === undefined) continue;
    const [worst, stops] = [byJob.get(job), spanCount ?? 1];
    if (row.rank >= FIRST_QUIET_RANK) facts.underWay += stops;
    else if (row.rank === WAITING_RANK) waiting.add(job);
    else if (worst) worst.stops += stops;
    else {
      const batch = mainBatch(batchesOf(summaryOf({ summary })));
      byJob.set(job, { ...row, job, period, state: state as StoppedState, reason: reason as Reason, batch, stops });
    }
  }
  facts.stopped = [...byJob.values()];
  facts.waiting = [...waiting].filter((job) => !byJob.has(job));
}

/** The one place that reads every job: once a day for a channel, a batch at a time. */
export async function readFacts(channel: LiveChannel, from: Date, to: Date): Promise<SummaryFacts> {
  // Whoever reads the summary has seen the sender and this channel work.
  const provesItself = ({ kind, name }: PartHealth): boolean =>
    kind === "sender" || (kind === "channel" && name === channel.name);
  const facts: SummaryFacts = {
    from,
    to,
    jobs: 0,
    ended: { verified: 0, reported: 0, unconfirmed: 0, closed: 0 },
    underWay: 0,
    stopped: [],
    waiting: [],
    paused: [],
    returned: [],
    unconfirmed: [],
    unscheduled: [],
    parts: (await readParts(to)).filter((part) => part.status !== "ok" && !provesItself(part)),
    unwatched: await unwatchedSpans(from, to),
  };
  const names = new Map<number, string>();
  const pace = pacer();
  for await (const jobs of jobsHeardBy(channel)) {
    for (const job of jobs) {
      const pause = openPause(job);
      names.set(job.id, job.name);
      if (pause) facts.paused.push({ job: job.name, since: new Date(pause.from), reason: pause.reason });
      if (job.archive?.returned) facts.returned.push(job.name);
      if (!job.confirmed) facts.unconfirmed.push(job.name);
      if (!job.watched) facts.unscheduled.push(job.name);
    }
    for (const some of chunks(jobs, COUNTED_AT_ONCE)) {
      await countEnded(facts, some);
      await pace();
    }
  }
  facts.jobs = names.size;
  facts.paused.sort((a, b) => a.since.getTime() - b.since.getTime());
  await addOpenPeriods(facts, names);
  return facts;
}
