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

/** Every job. A stopped one looks like its worst stop, whatever its latest period says. */
export async function allTiles(stops: WallStop[]): Promise<{ stopped: Tile[]; quiet: Tile[] }> {
  const names = new Set(stops.map(({ job }) => job));
  return {
    stopped: stops.map(({ job, state }) => [job, state]),
    quiet: [...(await jobTiles(names))].filter(([job]) => !names.has(job)),
  };
}

export function countTiles(tiles: Tile[]): Partial<Record<TileKind, number>> {
  const counts: Partial<Record<TileKind, number>> = {};
  for (const [, kind] of tiles) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** The same for every reader, so one read can serve them all. */
export async function buildWall(now: Date): Promise<Wall> {
  const [{ counts }, stops, parts] = await Promise.all([stopTotals(), stoppedJobs(), readParts(now)]);
  const { stopped, quiet } = await allTiles(stops);
  const drawn = stopped.length + quiet.length <= MOST_TILES;
  return {
    at: now.toISOString(),
    counts,
    stops: stops.slice(0, STOPS_LISTED),
    stoppedJobs: stops.length,
    jobs: countTiles([...stopped, ...quiet]),
    tiles: drawn ? [...stopped.slice(STOPS_LISTED), ...quiet.sort(([a], [b]) => byName(a, b))] : null,
    health: summarizeParts(parts),
  };
}

export async function readWall(actor: Actor, now: Date): Promise<Wall> {
  requireWallAccess(actor);
  return buildWall(now);
}
