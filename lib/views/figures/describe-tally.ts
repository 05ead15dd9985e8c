import { groupBy } from "@/lib/base/collections";
import type { TalliedStop, Tally } from "@/lib/features/figures/tally";
import { NIGHT_HOURS, type Figures, type ResponseTimes, type StageStops } from "@/lib/protocol/figures";
import { DAY, HOUR } from "@/lib/rules/schedule/wall-clock";
import type { Zone } from "@/lib/rules/schedule/zones";

const countOf = (stop: TalliedStop): number => stop[6] ?? 1;
const countStops = (stops: TalliedStop[]): number => stops.reduce((sum, stop) => sum + countOf(stop), 0);

function responseTimes(stops: TalliedStop[], field: 3 | 4): ResponseTimes {
  const counts = new Map<number, number>();
  let [count, totalMs] = [0, 0];
  for (const stop of stops) {
    const ms = stop[field];
    if (ms === null) continue;
    counts.set(ms, (counts.get(ms) ?? 0) + countOf(stop));
    count += countOf(stop);
    totalMs += ms * countOf(stop);
  }
  if (count === 0) return { count, medianSeconds: null, meanSeconds: null, longestSeconds: null };
  const sorted = Float64Array.from(counts.keys()).sort();
  function msAt(place: number): number {
    let passed = 0;
    return sorted.find((ms) => (passed += counts.get(ms) ?? 0) > place) ?? 0;
  }
  return {
    count,
    medianSeconds: (msAt((count - 1) / 2) + msAt(count / 2)) / 2000,
    meanSeconds: Math.round(totalMs / count) / 1000,
    longestSeconds: (sorted.at(-1) ?? 0) / 1000,
  };
}

function countNights(stops: TalliedStop[], zone: Zone): number {
  const nights = new Set<number>();
  for (const [at] of stops) {
    const sinceEvening = at + zone(at).offset - NIGHT_HOURS.from * HOUR;
    const night = Math.floor(sinceEvening / DAY);
    if (sinceEvening - night * DAY < DAY - (NIGHT_HOURS.from - NIGHT_HOURS.to) * HOUR) nights.add(night);
  }
  return nights.size;
}

function byState(stops: TalliedStop[]): Figures["stopsByState"] {
  const counts = { not_started: 0, stopped_at_input: 0, saved_not_notified: 0, unknown: 0 };
  for (const stop of stops) counts[stop[1]] += countOf(stop);
  return counts;
}

type Successes = Pick<
  Figures,
  "ok" | "everStopped" | "firstTime" | "recovered" | "rated" | "successRate" | "firstTimeRate"
>;

export function successesOf([[ok = 0], , , stops]: Tally): Successes {
  const everStopped = countStops(stops);
  const recovered = countStops(stops.filter((stop) => stop[5]));
  const firstTime = ok - recovered;
  const rated = firstTime + everStopped;
  const rateOf = (count: number): number | null => (rated > 0 ? count / rated : null);
  return { ok, everStopped, firstTime, recovered, rated, successRate: rateOf(ok), firstTimeRate: rateOf(firstTime) };
}

export function describeTally(tally: Tally, zone: Zone): Figures {
  const [outcomes, longestMs, sums, stops] = tally;
  const [, stoppedItself = 0, waiting = 0, closed = 0, underWay = 0, paused = 0] = outcomes;
  const [runs, timed, totalMs, costMicroUsd, resumes] = sums;
  return {
    periods: outcomes.reduce((sum, count) => sum + count),
    ...successesOf(tally),
    stopped: stoppedItself + waiting,
    closed,
    underWay,
    paused,
    waiting,
    stopsByState: byState(stops),
    nights: countNights(stops, zone),
    acknowledge: responseTimes(stops, 3),
    recover: responseTimes(stops, 4),
    resumes,
    runs,
    duration: {
      count: timed,
      meanSeconds: timed > 0 ? Math.round(totalMs / timed) / 1000 : null,
      longestSeconds: timed > 0 ? longestMs / 1000 : null,
      totalSeconds: totalMs / 1000,
    },
    costUsd: costMicroUsd / 1e6,
  };
}

export function stopsByStage([, , , stops]: Tally): StageStops[] {
  return [...groupBy(stops, ([, , stage]) => stage)]
    .map(([stage, some]) => ({ stage, stops: countStops(some), stopsByState: byState(some) }))
    .sort((a, b) => b.stops - a.stops || ((a.stage ?? "") < (b.stage ?? "") ? -1 : 1));
}
