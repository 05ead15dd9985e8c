import { jobKey } from "@/lib/base/fields";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { changes } from "@/lib/platform/database/changes";
import { query } from "@/lib/platform/database/sql";
import type { Tile, TileKind } from "@/lib/protocol/wall";
import { STOPPED_STATES, type State } from "@/lib/rules/decision/types";
import type { OpenStops } from "./open-stops";

const MOST_TILES = 1000;
/** Beyond this many changed jobs, it reads them all. */
const MOST_BY_NAME = 900;
/** A command on the server's host raises no event here. Stops never wait for this: they are read each time. */
const TRUST_MS = 60_000;

interface Row {
  name: string;
  paused: boolean;
  confirmed: boolean;
  /** `state/reason` of its latest period. */
  latest: string | null;
}

const cache = oncePerProcess("job-tiles", () => {
  const tiles = {
    changed: new Set<string>(),
    stale: false,
    readAllAt: -Infinity,
    kinds: new Map<string, TileKind>(),
    /** The same by kind, so that counting does not walk every job. */
    names: new Map<TileKind, Set<string>>(),
    queue: Promise.resolve() as Promise<unknown>,
  };
  changes.on("job", (name) => void (tiles.changed.size <= MOST_BY_NAME && tiles.changed.add(name)));
  changes.on("anything", () => (tiles.stale = true));
  return tiles;
});

function kindOf({ paused, confirmed, latest }: Row): TileKind {
  if (paused) return "paused";
  if (latest === null) return "no_runs";
  const [state, reason] = latest.split("/") as [State, string];
  if (state !== "ok") return state;
  return !confirmed ? "unconfirmed" : reason === "reported" ? "reported" : "ok";
}

async function readKinds(names?: string[]): Promise<[string, TileKind][]> {
  const rows = await query<Row>(
    `SELECT j."name", j."paused", j."confirmed",
       (SELECT p."state" || '/' || p."reason" FROM "Period" p
        WHERE p."jobId" = j."id" AND p."reason" <> 'no_runs' ORDER BY p."sortAt" DESC LIMIT 1) AS "latest"
     FROM "Job" j WHERE j."archivedAt" IS NULL ${names ? `AND j."key" IN (${names.map(() => "?").join(", ")})` : ""}`,
    ...(names ?? []).map(jobKey),
  );
  return rows.map((row) => [row.name, kindOf(row)]);
}

function forget(name: string): void {
  const before = cache.kinds.get(name);
  if (before) cache.names.get(before)?.delete(name);
  cache.kinds.delete(name);
}

function remember(name: string, kind: TileKind): void {
  forget(name);
  cache.kinds.set(name, kind);
  cache.names.set(kind, (cache.names.get(kind) ?? new Set<string>()).add(name));
}

async function refresh({ jobs: stopped, waiting }: OpenStops, only?: Set<string>): Promise<void> {
  const names = new Set(cache.changed);
  const { stale } = cache;
  cache.changed.clear();
  cache.stale = false;
  for (const state of STOPPED_STATES)
    for (const name of cache.names.get(state) ?? [])
      if (!stopped.has(name) && !waiting.has(name) && (only?.has(name) ?? true)) names.add(name);
  const began = performance.now();
  const all = stale || names.size > MOST_BY_NAME || began - cache.readAllAt > TRUST_MS;
  if (!all && names.size === 0) return;
  try {
    const kinds = await readKinds(all ? undefined : [...names]);
    if (all) Object.assign(cache, { kinds: new Map(), names: new Map(), readAllAt: began });
    // A name that is not found again has been renamed, archived or deleted.
    for (const name of names) forget(name);
    for (const [name, kind] of kinds) remember(name, kind);
  } catch (error) {
    // What had changed is forgotten by now.
    cache.readAllAt = -Infinity;
    throw error;
  }
}

export interface JobTiles {
  /** Every job. A stopped one looks like its worst stop, whatever its latest period says. */
  counts: Partial<Record<TileKind, number>>;
  /** The jobs with no stop. Null where there are too many jobs to draw. */
  quiet: Tile[] | null;
}

function tilesBeside({ jobs: stopped, waiting }: OpenStops, only?: Set<string>): JobTiles {
  const kinds = only ? new Map([...cache.kinds].filter(([job]) => only.has(job))) : cache.kinds;
  const sizeOf = (names: Set<string>): number => (only ? [...only].filter((job) => names.has(job)).length : names.size);
  const counts = new Map([...cache.names].map(([kind, names]) => [kind, sizeOf(names)]));
  let jobs = kinds.size;
  const waitingTiles = [...waiting].map((job): [string, TileKind] => [job, "waiting"]);
  const stoppedTiles = [...stopped.values()].map(({ job, state }): [string, TileKind] => [job, state]);
  for (const [job, state] of [...stoppedTiles, ...waitingTiles]) {
    const latest = kinds.get(job);
    if (latest) counts.set(latest, (counts.get(latest) ?? 0) - 1);
    else jobs += 1;
    counts.set(state, (counts.get(state) ?? 0) + 1);
  }
  return {
    counts: Object.fromEntries([...counts].filter(([, count]) => count > 0)),
    quiet:
      jobs <= MOST_TILES
        ? [...[...kinds].filter(([job]) => !stopped.has(job) && !waiting.has(job)), ...waitingTiles]
        : null,
  };
}

/** How each job looks, or each of those with these names. It reads only the jobs that changed since it was last asked. */
export function jobTiles(open: OpenStops, only?: Set<string>): Promise<JobTiles> {
  // One at a time, or a slow read could put an older state over a newer one.
  const tiles = cache.queue.then(() => refresh(open, only)).then(() => tilesBeside(open, only));
  cache.queue = tiles.catch(() => undefined);
  return tiles;
}
