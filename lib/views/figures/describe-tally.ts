import { groupBy } from "@/lib/base/collections";
import type { TalliedStop, Tally } from "@/lib/features/figures/tally";
import { NIGHT_HOURS, type Figures, type ResponseTimes, type StageStops } from "@/lib/protocol/figures";
import { DAY, HOUR } from "@/lib/rules/schedule/wall-clock";
import type { Zone } from "@/lib/rules/schedule/zones";

function responseTimes(stops: TalliedStop[], field: 3 | 4): ResponseTimes {
  const sorted = Float64Array.from(stops.map((stop) => stop[field]).filter((ms) => ms !== null)).sort();
  const count = sorted.length;
  if (count === 0) return { count, medianSeconds: null, meanSeconds: null, longestSeconds: null };
  const msAt = (place: number): number => sorted[Math.floor(place)] ?? 0;
  return {
    count,
    medianSeconds: (msAt((count - 1) / 2) + msAt(count / 2)) / 2000,
    meanSeconds: Math.round(sorted.reduce((sum, ms) => sum + ms) / count) / 1000,
    longestSeconds: msAt(count - 1) / 1000,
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
  for (const [, state] of stops) counts[state] += 1;
  return counts;
}

export function describeTally([outcomes, longestMs, sums, stops]: Tally, zone: Zone): Figures {
  const [ok = 0, stoppedItself = 0, waiting = 0, closed = 0, underWay = 0, paused = 0] = outcomes;
  const [runs, timed, totalMs, costMicroUsd, resumes] = sums;
  const recovered = stops.filter(([, , , , , isOkNow]) => isOkNow).length;
  const firstTime = ok - recovered;
  const rated = firstTime + stops.length;
  return {
    periods: outcomes.reduce((sum, count) => sum + count),
    ok,
    stopped: stoppedItself + waiting,
    closed,
    underWay,
    paused,
    waiting,
    everStopped: stops.length,
    firstTime,
    recovered,
    rated,
    successRate: rated > 0 ? ok / rated : null,
    firstTimeRate: rated > 0 ? firstTime / rated : null,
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
    .map(([stage, some]) => ({ stage, stops: some.length, stopsByState: byState(some) }))
    .sort((a, b) => b.stops - a.stops || ((a.stage ?? "") < (b.stage ?? "") ? -1 : 1));
}
