import { readParts } from "@/lib/features/health/read-parts";
import { summarizeParts } from "@/lib/features/health/summarize-parts";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import type { Tile, Wall } from "@/lib/protocol/wall";
import { jobTiles } from "./job-tiles";
import { readOpenStops } from "./open-stops";

const STOPS_LISTED = 6;
const byName = new Intl.Collator("en", { numeric: true }).compare;

export function requireWallAccess(actor: Actor): void {
  if (actor.kind !== "wall") requireRole(actor, "viewer");
}

/** The same for every reader, so one read can serve them all. */
export async function buildWall(now: Date): Promise<Wall> {
  const [open, parts] = await Promise.all([readOpenStops(), readParts(now)]);
  const { counts: jobs, quiet } = await jobTiles(open.jobs);
  const stops = [...open.jobs.values()];
  return {
    at: now.toISOString(),
    counts: open.counts,
    stops: stops.slice(0, STOPS_LISTED).map((stop) => ({ ...stop, since: stop.since.toISOString() })),
    stoppedJobs: stops.length,
    jobs,
    tiles: quiet && [
      ...stops.slice(STOPS_LISTED).map(({ job, state, look }): Tile => [job, look ?? state]),
      ...quiet.sort(([a], [b]) => byName(a, b)),
    ],
    health: summarizeParts(parts),
  };
}

export async function readWall(actor: Actor, now: Date): Promise<Wall> {
  requireWallAccess(actor);
  return buildWall(now);
}
