import { badInput, fieldError, type Problem } from "@/lib/base/errors";
import { maskName } from "@/lib/base/mask-secrets";
import type { Chains } from "@/lib/core/jobs/chains";
import { replacedScheduleAt, type Job } from "@/lib/core/jobs/job";
import {
  downstreamPlaces,
  idOfPlace,
  placeOfRow,
  timeOfPlace,
  withRows,
  type Place,
} from "@/lib/core/periods/downstream";
import { periodId, slotOf } from "@/lib/core/periods/period";
import { findPeriodRows, spansBetween, timesOf, type ScheduledTime } from "@/lib/core/periods/spans";
import { planError } from "@/lib/i18n/en/plan-errors";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Prisma } from "@/lib/platform/database/driver";
import type { PlanRequest } from "@/lib/protocol/plans";
import {
  areNamedAlike,
  extraPeriodAt,
  isExtraPeriod,
  slotAt,
  type Timetable,
} from "@/lib/rules/plans/matching-periods";
import { MOST_STEPS } from "@/lib/rules/plans/types";
import { expectedSlots } from "@/lib/rules/schedule/calendar";
import { periodOfStart } from "@/lib/rules/schedule/start-period";

// From what a person asks for to the periods that it covers.

async function placeNamed(job: Job, name: string): Promise<Place> {
  const [row] = await findPeriodRows([periodId(job, name)]);
  if (row) return placeOfRow(job, row);
  const slot = slotOf(job, name);
  return { job, name, slot: slot === null || replacedScheduleAt(job, slot) ? null : slot, row: null };
}

/** The period that a start now would work on, unless that has run. Then it is an extra one, named by the clock. */
export async function periodToRunNow(job: Job, now: Date): Promise<string> {
  const current = periodOfStart(job.definition, { at: now.getTime() });
  const { row, slot = null } = current ? await placeNamed(job, current.period) : {};
  const isOpen = row ? !["ok", "closed"].includes(row.state) || row.reason === "no_runs" : slot !== null;
  return current && isOpen ? current.period : extraPeriodAt(now.getTime());
}

function tooMany(): Problem {
  const message = planError("tooManySteps", { most: MOST_STEPS });
  return badInput(fieldError("to", message));
}

async function requireEnd(
  chains: Chains,
  job: Job,
  request: PlanRequest,
  path: "from" | "to",
  now: Date,
): Promise<Place> {
  const place = await placeNamed(job, request[path]);
  const timetable = chains.timetableOf(job);
  const mayBeNew =
    request.from === request.to && maskName(place.name) === place.name && (!timetable || isExtraPeriod(place.name));
  if (place.row || place.slot !== null || mayBeNew) return place;
  const example = periodOfStart(job.definition, { at: now.getTime() })?.period;
  const hint = example ? planError("namedLike", { example }) : planError("noSchedule");
  throw badInput(fieldError(path, planError("notAPeriod", { period: place.name, job: job.name, hint })));
}

/** The time of another schedule is left out. It has its own periods, under that schedule's names. */
function scheduledPlaces(job: Job, timetable: Timetable, first: number, last: number): Omit<Place, "row">[] {
  const { slots } = expectedSlots(timetable.schedule, timetable.calendar, first - 1, MOST_STEPS + 1, last);
  return slots
    .filter((slot) => !replacedScheduleAt(job, slot))
    .map((slot) => ({ job, name: slotAt(timetable, slot).name, slot }));
}

/** The schedule does not give those that were missed under another one, or on what has since become a day off. */
async function rowsInSpans(
  job: Job,
  [first, last]: [number, number],
  inRange: (time: ScheduledTime) => boolean,
): Promise<PeriodRecord[]> {
  const ids: string[] = [];
  for (const span of await spansBetween([job.id], first, last)) {
    ids.push(...timesOf(span).flatMap((time) => (inRange(time) ? periodId(job, time.name) : [])));
    if (ids.length > MOST_STEPS) throw tooMany();
  }
  return findPeriodRows(ids);
}

async function placesInRange(chains: Chains, from: Place, to: Place): Promise<Place[]> {
  const { job } = from;
  const timetable = chains.timetableOf(job);
  // Without a schedule, a period's time is only when it happened to run. A date in its name says more.
  const goesByName = !timetable && /^\d{4}-/.test(from.name) && areNamedAlike(from.name, to.name);
  const [first, last] = [timeOfPlace(from), timeOfPlace(to)];
  if (goesByName ? from.name > to.name : first > last) {
    const message = planError("backwards", { from: from.name, to: to.name });
    throw badInput(fieldError("to", message));
  }

  const within: Prisma.PeriodWhereInput = goesByName
    ? { name: { gte: from.name, lte: to.name } }
    : { sortAt: { gte: new Date(first), lte: new Date(last) } };
  const rows = await read().period.findMany({
    where: { jobId: job.id, reason: { not: "no_runs" }, span: null, ...within },
    take: MOST_STEPS + 1,
  });
  const inRange = ({ name, slot }: ScheduledTime): boolean =>
    goesByName ? from.name <= name && name <= to.name : first <= slot && slot <= last;
  rows.push(...(await rowsInSpans(job, [Math.min(first, last), Math.max(first, last)], inRange)));
  const found = new Map(rows.map((row) => [row.id, placeOfRow(job, row)]));
  const scheduled = timetable ? scheduledPlaces(job, timetable, first, last) : [];
  const places = [...found.values(), ...(await withRows(scheduled.filter((each) => !found.has(idOfPlace(each)))))];
  return places.sort((a, b) => (goesByName ? 0 : timeOfPlace(a) - timeOfPlace(b)) || (a.name < b.name ? -1 : 1));
}

/** Job by job, each after those that it needs, and oldest first. */
export async function findPeriods(chains: Chains, job: Job, request: PlanRequest, now: Date): Promise<Place[]> {
  const [from, to] = [
    await requireEnd(chains, job, request, "from", now),
    await requireEnd(chains, job, request, "to", now),
  ];
  const own = from.name === to.name ? [from] : await placesInRange(chains, from, to);
  if (own.length > MOST_STEPS) throw tooMany();
  const downstream = request.downstream ? await downstreamPlaces(chains, own, MOST_STEPS - own.length, now) : [];
  if (own.length + downstream.length > MOST_STEPS) throw tooMany();
  return [...own, ...downstream];
}
