import { type Actor, requireRole } from "@/lib/access/actor";
import { readParts } from "@/lib/health/read-parts";
import { summarizeParts } from "@/lib/health/summarize-parts";
import { jobTiles } from "./job-tiles";
import { stopTotals, stoppedJobs } from "./open-stops";
import type { Tile, TileKind, Wall, WallStop } from "./views";

const STOPS_LISTED = 6;
const MOST_TILES = 1000;
const byName = new Intl.Collator("en", { numeric: true }).compare;

export function requireWallAccess(actor: Actor): void {
  if (actor.kind !== "wall") requireRole(actor, "viewer");
}

interface AllJobs {
  counts: Partial<Record<TileKind, number>>;
  /** The jobs with no stop. Null where there are too many jobs to draw. */
  quiet: Tile[] | null;
}

/** Every job. A stopped one looks like its worst stop, whatever its latest period says. */
export async function allJobs(stops: WallStop[]): Promise<AllJobs> {
  const names = new Set(stops.map(({ job }) => job));
  const counts = new Map<TileKind, number>();
  const count = (kind: TileKind): unknown => counts.set(kind, (counts.get(kind) ?? 0) + 1);
  for (const { state } of stops) count(state);
  const quiet: Tile[] = [];
  (await jobTiles(names)).forEach((kind, job) => {
    if (names.has(job)) return;
    count(kind);
    if (quiet.length <= MOST_TILES) quiet.push([job, kind]);
  });
  return { counts: Object.fromEntries(counts), quiet: stops.length + quiet.length <= MOST_TILES ? quiet : null };
}

/** The same for every reader, so one read can serve them all. */
export async function buildWall(now: Date): Promise<Wall> {
  const [{ counts }, stops, parts] = await Promise.all([stopTotals(), stoppedJobs(), readParts(now)]);
  const { counts: jobs, quiet } = await allJobs(stops);
  return {
    at: now.toISOString(),
    counts,
    stops: stops.slice(0, STOPS_LISTED),
    stoppedJobs: stops.length,
    jobs,
    tiles: quiet && [
      ...stops.slice(STOPS_LISTED).map(({ job, state }): Tile => [job, state]),
      ...quiet.sort(([a], [b]) => byName(a, b)),
    ],
    health: summarizeParts(parts),
  };
}

export async function readWall(actor: Actor, now: Date): Promise<Wall> {
  requireWallAccess(actor);
  return buildWall(now);
}
