import { groupBy } from "@/lib/base/collections";
import { loadChains, type Chains } from "@/lib/core/jobs/chains";
import { goesBy, pagesNobody, replacedScheduleAt, type Job } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows, insertMissingRows } from "@/lib/platform/database/sql";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import type { NeededPeriod } from "@/lib/rules/decision/types";
import { isToldElsewhere, onlyWaits, readiness, standingOf } from "@/lib/rules/decision/upstream";
import { areNamedAlike, isExtraPeriod, lastExpected, neededSlot } from "@/lib/rules/plans/matching-periods";
import { isCron } from "@/lib/rules/schedule/types";
import { SETTLED_STATES } from "./cache-columns";
import { loadInBrief } from "./load-in-brief";
import { changeRow, factsOf, periodId, slotOf, upstreamOf, verdictOf, waitsForMoreStops, type Period } from "./period";

// Keeps each period's copy of how the periods that it needs stand.

const HAS_RUNS = { reason: { not: "no_runs" } };

/** Best first. The first that `exists` counts, else the last. */
type Candidates = string[];

const NAMES_LOOKED_AT = 20;

/** With no cron schedule, a job's periods are either named by whoever starts it, or after their runs. */
async function namesWithoutSchedule(upstream: Job, periods: Period[]): Promise<Candidates[]> {
  const where = { jobId: upstream.id, ...HAS_RUNS };
  const latest = await read().period.findMany({
    where,
    orderBy: { sortAt: "desc" },
    take: NAMES_LOOKED_AT,
    select: { name: true, runs: { select: { runId: true } } },
  });
  const usual = latest.filter(({ name }) => !isExtraPeriod(name));
  const named = usual.filter(({ name, runs }) => runs.length > 0 && runs.every(({ runId }) => runId !== name));
  const found: Candidates[] = [];
  for (const { name, sortAt } of periods.map(({ row }) => row)) {
    const byName = !isExtraPeriod(name) && (usual.length === 0 || named.some((each) => areNamedAlike(each.name, name)));
    const before = { where: { ...where, sortAt: { lte: sortAt } }, orderBy: { sortAt: "desc" } } as const;
    const byTime = byName ? undefined : ((await read().period.findFirst(before)) ?? latest[0]);
    found.push(byTime ? [name, byTime.name] : [name]);
  }
  return found;
}

async function candidatesFor(chains: Chains, upstream: Job, periods: Period[]): Promise<Candidates[]> {
  const present = chains.timetableOf(upstream);
  if (!present) return namesWithoutSchedule(upstream, periods);
  return periods.map(({ job, row: { name, slotAt, sortAt } }) => {
    const own = { name, at: (slotAt ?? sortAt).getTime() };
    const rule = slotAt && job.definition.period;
    // A slot from the time of another schedule never was one.
    const { schedule, period, to } = replacedScheduleAt(upstream, neededSlot(present, own, rule)?.at ?? own.at) ?? {};
    const timetable = isCron(schedule) && period ? { ...present, schedule, period, until: to } : present;
    const slot = neededSlot(timetable, own, rule);
    if (!slot) return [name];
    // A run on a day off counts, and so does an extra period that both jobs have.
    return [...(isExtraPeriod(name) ? [name] : []), slot.name, lastExpected(timetable, slot).name];
  });
}

function isAttended(period: Period, now: Date): boolean {
  const { job, row } = period;
  const [facts, verdict] = [factsOf(period), verdictOf(row)];
  if (verdict.state === "resuming" || (onlyWaits(facts, verdict) && isToldElsewhere(facts, verdict))) return true;
  return row.ownerId !== null || (row.alertPhase !== null && !pagesNobody(job, now));
}

/** Its job's settings say that such a stop usually passes by itself: a record is late, or a poller has missed once. */
function mayPass(period: Period, now: Date): boolean {
  const { history, pageAt } = period.row;
  return !history && ((pageAt !== null && pageAt > now) || waitsForMoreStops(period));
}

const hasRun = ({ runs }: Period): boolean => runs.some(({ fold }) => fold.seen);

function describe(
  own: Period,
  [job, name]: [Job, string],
  period: Period | undefined,
  before: NeededPeriod | undefined,
  now: Date,
): NeededPeriod {
  const finished =
    period && SETTLED_STATES.includes(period.row.state) ? judgePeriod(factsOf(period), now.getTime()) : null;
  // A start that found its job's lock held has done nothing, and may be followed by one that does.
  const wasLockedOut = period?.row.idle && finished?.deciding?.skippedBy === "lock";
  const standing = standingOf(period && !wasLockedOut ? verdictOf(period.row) : null, {
    hadStopped: before?.hadStopped,
    planned: !!period?.row.planId,
    mayPass: period && mayPass(period, now),
  });
  const isDone = standing === "done";
  const isBehind = !!period && (standing === "stopped" || standing === "recovering");
  const turnsDone = isDone && !!before && before.standing !== "done";
  const cameInOrder = !turnsDone || !hasRun(own);
  const endIsUnknown = !!period?.row.history && period.runs.every(({ fold }) => fold.workedUntil === undefined);
  const ready = isDone && finished ? readiness(finished, { cameInOrder, endIsUnknown }) : undefined;
  const { readyAt, doneBy } = (ready && ready.doneBy !== before?.doneBy ? ready : before) ?? {};
  const { schedule, catchUp, since } = job.definition;
  const isUnwatched = own.row.history || (slotOf(job, name) ?? own.row.sortAt.getTime()) < Date.parse(since);
  // What is not so is left out, because each period stores this.
  return {
    job: job.name,
    period: name,
    standing,
    readyAt,
    doneBy,
    doneSeenAt: turnsDone ? now.getTime() : before?.doneSeenAt,
    redone: before?.redone || (before?.doneBy !== undefined && (!isDone || doneBy !== before.doneBy)) || undefined,
    hadStopped: before?.hadStopped || isBehind || undefined,
    attended: (isBehind && isAttended(period, now)) || undefined,
    unwatched: (!period && isUnwatched) || undefined,
    polls: catchUp === "latest" || (!!schedule && !isCron(schedule)) || undefined,
  };
}

/** A period that was finished before its job needed another stays as it is. */
function wasFinished({ row }: Period): boolean {
  return (row.state === "ok" || row.state === "closed") && row.reason !== "no_runs" && row.planId === null;
}

function follows(period: Period): boolean {
  return period.row.upstream !== null || (period.job.definition.needs.length > 0 && !wasFinished(period));
}

/** In memory. `toCome` has the IDs of periods that a plan is about to make, and `all` takes in those that are settled. */
export async function readUpstream(
  chains: Chains,
  periods: Period[],
  now: Date,
  { toCome, all }: { toCome?: ReadonlySet<string>; all?: boolean } = {},
): Promise<void> {
  const following = all ? periods : periods.filter(follows);
  const needs = following.flatMap((own) => chains.graph.needsOf(own.job).map((upstream) => ({ own, upstream })));
  const wanted: { own: Period; upstream: Job; names: Candidates }[] = [];
  for (const [upstream, some] of groupBy(needs, ({ upstream }) => upstream)) {
    const open: Period[] = [];
    for (const { own } of some) {
      const known = upstreamOf(own.row)?.find(({ job }) => goesBy(upstream, job));
      // What a run has worked from is not chosen again.
      if (known && hasRun(own)) wanted.push({ own, upstream, names: [known.period] });
      else if (known || all || !wasFinished(own)) open.push(own);
    }
    const names = await candidatesFor(chains, upstream, open);
    wanted.push(...open.map((own, at) => ({ own, upstream, names: names[at] ?? [] })));
  }
  const ids = wanted.flatMap(({ upstream, names }) => names.map((name) => periodId(upstream, name)));
  const stored = await loadInBrief(
    chains.graph.jobs,
    ids.map((id) => ({ id })),
    now,
  );
  const exists = (id: string): boolean =>
    !!toCome?.has(id) || (stored.has(id) && stored.get(id)?.row.reason !== "no_runs");

  const byPeriod = groupBy(wanted, ({ own }) => own);
  for (const own of following) {
    const needed = (byPeriod.get(own) ?? [])
      .sort((a, b) => a.upstream.id - b.upstream.id)
      .map(({ upstream, names }) => {
        const name = names.find((each) => exists(periodId(upstream, each))) ?? names.at(-1) ?? own.row.name;
        const before = upstreamOf(own.row)?.find(({ job, period }) => goesBy(upstream, job) && period === name);
        if (!before) own.unsaved.needs.push(periodId(upstream, name));
        return describe(own, [upstream, name], stored.get(periodId(upstream, name)), before, now);
      });
    changeRow(own, { upstream: needed.length > 0 ? JSON.stringify(needed) : null });
  }
}

/** For a verb that has to decide about one period before it settles it. */
export async function refreshUpstream(period: Period, now: Date): Promise<void> {
  if (follows(period)) await readUpstream(await loadChains([period.job]), [period], now);
}

export function saveNeeds(tx: Tx, periods: Period[]): Promise<void> {
  const rows = periods.flatMap(({ row, unsaved }) => unsaved.needs.map((neededId) => ({ neededId, periodId: row.id })));
  return insertMissingRows(tx, "PeriodNeed", rows);
}

/** The IDs of the periods that need these, or once did. */
export async function dependantIds(periodIds: string[]): Promise<string[]> {
  return [...new Set((await findRows("PeriodNeed", "neededId", periodIds)).map((need) => need.periodId))];
}
