import { changes } from "@/lib/changes";
import { query } from "@/lib/db/sql";
import { type State, isStopped } from "@/lib/decision/types";
import { jobKey } from "@/lib/fields";
import { oncePerProcess } from "@/lib/once-per-process";
import type { TileKind } from "./views";

/** Beyond this many changed jobs, it reads them all. */
const MOST_BY_NAME = 900;
/** A command on the server's host raises no event here. Stops never wait for this: they are read each time. */
const TRUST_MS = 60_000;

interface Row {
  name: string;
  paused: boolean | bigint;
  confirmed: boolean | bigint;
  /** `state/reason` of its latest period. */
  latest: string | null;
}

const cache = oncePerProcess("job-tiles", () => {
  const tiles = {
    changed: new Set<string>(),
    stale: false,
    readAllAt: -Infinity,
    kinds: new Map<string, TileKind>(),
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
     FROM "Job" j ${names ? `WHERE j."key" IN (${names.map(() => "?").join(", ")})` : ""}`,
    ...(names ?? []).map(jobKey),
  );
  return rows.map((row) => [row.name, kindOf(row)]);
}

async function refresh(stopped: Set<string>): Promise<Map<string, TileKind>> {
  const names = new Set(cache.changed);
  const { stale } = cache;
  cache.changed.clear();
  cache.stale = false;
  for (const [name, kind] of cache.kinds) if (isStopped(kind as State) && !stopped.has(name)) names.add(name);
  const began = performance.now();
  try {
    if (stale || names.size > MOST_BY_NAME || began - cache.readAllAt > TRUST_MS)
      Object.assign(cache, { kinds: new Map(await readKinds()), readAllAt: began });
    else if (names.size > 0) for (const [name, kind] of await readKinds([...names])) cache.kinds.set(name, kind);
  } catch (error) {
    // What had changed is forgotten by now.
    cache.readAllAt = -Infinity;
    throw error;
  }
  return cache.kinds;
}

/** How each job looks by its latest period. It reads only the jobs that changed since it was last asked. */
export function jobTiles(stopped: Set<string>): Promise<ReadonlyMap<string, TileKind>> {
  // One at a time, or a slow read could put an older state over a newer one.
  const kinds = cache.queue.then(() => refresh(stopped));
  cache.queue = kinds.catch(() => undefined);
  return kinds;
}
