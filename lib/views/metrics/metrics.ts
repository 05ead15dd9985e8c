import { Gauge, Registry, collectDefaultMetrics } from "prom-client";
import { readCounters } from "@/lib/features/figures/counters";
import { summarizeParts } from "@/lib/features/health/overall";
import { readParts } from "@/lib/features/health/read-parts";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { PART_KINDS, PART_STATUSES } from "@/lib/protocol/health";
import { TILE_KINDS } from "@/lib/protocol/wall";
import { jobTiles } from "@/lib/views/wall/job-tiles";
import { readOpenStops } from "@/lib/views/wall/open-stops";
import { storedCounters } from "./stored-counters";

/** The only label that is not from a fixed list is a job's name, and only this many jobs get one. */
const MOST_JOBS_NAMED = 100;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

type Sample = [labels: Record<string, string>, value: number];

/** In Prometheus's text format. Each call fills a registry of its own, so a series that has ended is gone. */
export async function readMetrics(actor: Actor, now: Date): Promise<{ contentType: string; text: string }> {
  requireRole(actor, "viewer");
  const [open, parts, counted] = await Promise.all([readOpenStops(), readParts(now), readCounters()]);
  const { counts: jobs } = await jobTiles(open);

  const registry = new Registry();
  function gauge(name: string, help: string, samples: Sample[]): void {
    if (!samples[0]) return;
    const labelNames = Object.keys(samples[0][0]);
    const metric = new Gauge({ name: `resumegate_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) metric.set(labels, value);
  }

  const catchingUp = parts.find((part) => part.catchingUp)?.catchingUp;
  /** Until the watcher has caught up, "none" is not known, and the series is left out. */
  const stopGauge: typeof gauge = (name, help, samples) =>
    gauge(name, help, catchingUp ? samples.filter(([, value]) => value > 0) : samples);

  gauge("catch_up_left", "Jobs and periods that the watcher has yet to judge after an outage.", [
    [{}, catchingUp ? catchingUp.total - catchingUp.done : 0],
  ]);
  gauge(
    "jobs",
    "Jobs, by their worst open stop or else their latest period.",
    catchingUp ? [] : TILE_KINDS.map((state) => [{ state }, jobs[state] ?? 0]),
  );
  stopGauge(
    "open_stops",
    "Open stops.",
    Object.entries(open.counts).map(([state, count]) => [{ state }, count]),
  );
  stopGauge("unowned_stops", "Open stops that nobody has taken.", [[{}, open.unowned]]);
  stopGauge("oldest_stop_age_seconds", "The age of the oldest open stop, or 0.", [
    [{}, Math.max(0, now.getTime() - (open.oldestSince ?? now).getTime()) / 1000],
  ]);
  // Prometheus keeps the label `job` for itself.
  gauge(
    "job_open_stops",
    `Open stops of each of the worst ${MOST_JOBS_NAMED} jobs.`,
    [...open.jobs.values()].slice(0, MOST_JOBS_NAMED).map(({ job, stops }) => [{ job_name: job }, stops]),
  );
  gauge(
    "parts",
    "The server's parts, by health.",
    PART_KINDS.flatMap((kind) =>
      PART_STATUSES.map((status): Sample => [
        { kind, status },
        parts.filter((part) => part.kind === kind && part.status === status).length,
      ]),
    ),
  );
  gauge(
    "part_last_good_timestamp_seconds",
    "The last good sign of the worst part of each kind, or 0.",
    summarizeParts(parts).map(({ kind, at }) => [{ kind }, at ? Date.parse(at) / 1000 : 0]),
  );

  const gauges = await Registry.merge([registry, ofProcess]).metrics();
  return { contentType: registry.contentType, text: gauges + storedCounters(counted) };
}
