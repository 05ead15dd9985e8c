import { loadChains, type Chains } from "@/lib/core/jobs/chains";
import { replacedScheduleAt, type Job } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { placesFor, query } from "@/lib/platform/database/sql";
import { dependantSlots } from "@/lib/rules/plans/matching-periods";
import { NOT_OK } from "./by-rank";
import { FIRST_QUIET_RANK, WAITING_RANK, quietRank } from "./cache-columns";
import { nameIn, periodId, slotOf, upstreamOf } from "./period";
import { findPeriodRows, onlyTime, rowOfPart, slotIn, spanOf } from "./spans";
import { dependantIds } from "./upstream";

/** A period that need not exist. */
export interface Place {
  job: Job;
  name: string;
  slot: number | null;
  row: PeriodRecord | null;
}

export const idOfPlace = ({ job, name }: Pick<Place, "job" | "name">): string => periodId(job, name);
export const timeOfPlace = ({ row, slot }: Place): number => slot ?? row?.sortAt.getTime() ?? Number.MAX_SAFE_INTEGER;

export function placeOfRow(job: Job, row: PeriodRecord): Place {
  return { job, name: row.name, slot: row.slotAt?.getTime() ?? null, row };
}

/** Gives each its row, where it has one. */
export async function withRows(places: Omit<Place, "row">[]): Promise<Place[]> {
  const rows = new Map((await findPeriodRows(places.map(idOfPlace))).map((row) => [row.id, row]));
  return places.map((place) => ({ ...place, row: rows.get(idOfPlace(place)) ?? null }));
}

/** What the schedules say, which holds also for periods that do not exist, and for those from before the job had needs. */
function expectedAfter(chains: Chains, needed: Place, job: Job, most: number): Omit<Place, "row">[] {
  const [upstream, own] = [chains.timetableOf(needed.job), chains.timetableOf(job)];
  const { name, slot } = needed;
  if (!upstream || !own || slot === null) return [{ job, name, slot: slotOf(job, name) }];
  return dependantSlots(upstream, { name, at: slot }, own, most).map(({ name, at }) => ({ job, name, slot: at }));
}

async function dependantsIn(chains: Chains, job: Job, needed: Place[], most: number, now: Date): Promise<Place[]> {
  const neededIds = new Set(needed.map(idOfPlace));
  const expected = new Map<string, Omit<Place, "row"> & { followsExtra: boolean }>();
  for (const place of needed) {
    if (expected.size > most) break;
    // A run that nobody expected has nothing waiting for it, so what follows it is as new as it is.
    const followsExtra = place.slot === null && (place.row === null || place.row.reason === "no_runs");
    for (const found of expectedAfter(chains, place, job, most + 1))
      expected.set(idOfPlace(found), { ...found, followsExtra });
  }
  const linked = (await dependantIds([...neededIds])).filter((id) => id.startsWith(periodId(job, "")));
  const rows = await findPeriodRows([...expected.keys(), ...linked]);
  const stillNeeds = (row: PeriodRecord): boolean =>
    upstreamOf(row)?.some(({ job: name, period }) => {
      const upstream = chains.graph.find(name);
      return upstream && neededIds.has(periodId(upstream, period));
    }) ?? true;
  const stored = new Set(rows.map(({ id }) => id));
  const places = [
    ...rows.filter(stillNeeds).map((row) => placeOfRow(job, row)),
    ...[...expected].flatMap(([id, { followsExtra, ...place }]) =>
      !stored.has(id) && (place.slot === null ? followsExtra : !replacedScheduleAt(job, place.slot))
        ? { ...place, row: null }
        : [],
    ),
  ].sort((a, b) => timeOfPlace(a) - timeOfPlace(b));
  // One start that is still to come stands for all of them.
  const firstToCome = places.findIndex(({ slot }) => slot !== null && slot > now.getTime());
  return places.filter(({ row, slot }, at) => firstToCome < 0 || at <= firstToCome || row || slot === null);
}

/**
 * The periods of other jobs that need these periods of one job, however indirectly. Each job comes after those that it
 * needs, with its oldest period first. It gives up soon after it has found more than `most`.
 */
export async function downstreamPlaces(
  chains: Chains,
  roots: Place[],
  most: number,
  now: Date,
  leadsOn: (place: Place) => boolean = () => true,
): Promise<Place[]> {
  const found: Place[] = [];
  for (const job of roots[0] ? chains.graph.downstreamOf(roots[0].job) : []) {
    if (found.length > most) break;
    const needs = chains.graph.needsOf(job).map(({ id }) => id);
    const needed = [...roots, ...found].filter((place) => needs.includes(place.job.id));
    found.push(...(await dependantsIn(chains, job, needed, most, now)).filter(leadsOn));
  }
  return found;
}

/** For what only shows the periods behind another. */
export const MOST_LOOKED_AT = 2000;
const MOST_STOPS_FOLLOWED = 200;

/** Of a span's times, the latest that each job has a period waiting for. None for any other row. */
async function awaitedIn(row: PeriodRecord): Promise<PeriodRecord[]> {
  const span = spanOf(row);
  if (!span) return [];
  const needs = await query<{ neededId: string; jobId: number }>(
    `SELECT n."neededId", p."jobId" FROM "PeriodNeed" n JOIN "Period" p ON p."id" = n."periodId"
     WHERE n."neededId" > ? AND n."neededId" < ? AND p."rank" + 0 = ${WAITING_RANK} ORDER BY n."neededId" DESC`,
    `${row.spanDay}T`,
    `${row.spanDay}U`,
  );
  const slots = new Map<number, number>();
  for (const { neededId, jobId } of needs) {
    const slot = slots.get(jobId) ?? slotIn(span, nameIn(neededId));
    if (slot !== null) slots.set(jobId, slot);
  }
  return [...new Set(slots.values())].map((slot) => rowOfPart(row, onlyTime(span, slot)));
}

/** The jobs that these stops of one job keep from running: their starts have been held, or are going to be. */
export async function waitingJobs(job: Job, stops: PeriodRecord[], now: Date): Promise<string[]> {
  if (job.chain === null || stops.length === 0) return [];
  const chains = await loadChains([job]);
  const waits = ({ row, slot }: Place): boolean =>
    row ? row.rank === WAITING_RANK || row.rank === quietRank("due") : (slot ?? 0) > now.getTime();
  const roots = stops.map((row) => placeOfRow(job, row));
  for (const stop of stops) roots.push(...(await awaitedIn(stop)).map((row) => placeOfRow(job, row)));
  const waiting = new Set((await downstreamPlaces(chains, roots, MOST_LOOKED_AT, now, waits)).map(({ job }) => job));

  // Nothing tells when a job with no cron schedule starts next, but until this job has run again, that start is held.
  const newest = new Date(Math.max(...stops.map(({ sortAt }) => sortAt.getTime())));
  const isLatest = !(await read().period.findFirst({ where: { jobId: job.id, sortAt: { gt: newest } } }));
  const downstream = chains.graph.downstreamOf(job);
  for (const each of isLatest ? downstream : []) {
    const isUntold = (need: Job): boolean => !chains.timetableOf(each) || !chains.timetableOf(need);
    if (chains.graph.needsOf(each).some((need) => (need === job || waiting.has(need)) && isUntold(need)))
      waiting.add(each);
  }
  return downstream.filter((each) => waiting.has(each)).map(({ name }) => name);
}

/** Newest first. It seeks each rank in the index by rank, so neither a long history nor many stops are walked. */
async function latestStops(job: Job): Promise<PeriodRecord[]> {
  const ofEachRank = Array.from(
    { length: FIRST_QUIET_RANK },
    (_, rank) => `SELECT * FROM (SELECT * FROM "Period" WHERE "jobId" = ? AND ${NOT_OK} AND "rank" = ${rank}
      ORDER BY "since" DESC LIMIT ${MOST_STOPS_FOLLOWED}) AS "rank${rank}"`,
  );
  const stops = await query<PeriodRecord>(ofEachRank.join(" UNION ALL "), ...ofEachRank.map(() => job.id));
  return stops.sort((a, b) => b.sortAt.getTime() - a.sortAt.getTime()).slice(0, MOST_STOPS_FOLLOWED);
}

/** Of a job's open stops, oldest first: those for which a period waits, and the latest, for which one may yet. */
export async function holdingStops(job: Job): Promise<PeriodRecord[]> {
  if (job.chain === null) return [];
  const stops = await latestStops(job);
  const holding = await query<{ neededId: string }>(
    `SELECT DISTINCT n."neededId" FROM "PeriodNeed" n JOIN "Period" p ON p."id" = n."periodId"
     WHERE n."neededId" IN (${placesFor(stops)}) AND p."rank" + 0 = ${WAITING_RANK}`,
    ...stops.map(({ id }) => id),
  );
  const ids = new Set(holding.map(({ neededId }) => neededId));
  for (const stop of stops) if (!ids.has(stop.id) && (await awaitedIn(stop)).length > 0) ids.add(stop.id);
  return stops.filter(({ id }, at) => at === 0 || ids.has(id)).reverse();
}

export async function jobsWaitingFor(job: Job, now: Date): Promise<string[]> {
  return waitingJobs(job, await holdingStops(job), now);
}
