import { jobKey } from "@/lib/base/fields";
import { log } from "@/lib/base/log";
import { jobFromRow } from "@/lib/core/jobs/job";
import { jobsWaitingFor } from "@/lib/core/periods/downstream";
import { readTagScope } from "@/lib/core/periods/tag-scope";
import { handedOff } from "@/lib/features/handoffs/handed-off";
import { summarizeParts } from "@/lib/features/health/overall";
import { readParts } from "@/lib/features/health/read-parts";
import { requireRole } from "@/lib/platform/access/actor";
import { changes } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { batchLines, type Tile, type Wall, type WallStop } from "@/lib/protocol/wall";
import { jobTiles } from "./job-tiles";
import { readOpenStops } from "./open-stops";
import { itemsOfStops, readProgress } from "./wall-items";

/** The wall never scrolls. A stop takes two of these lines, and one more for each batch that it shows. */
const LINES_FOR_STOPS = 12;
/** More tiles than this are too small for a bar. */
const MOST_IN_PROGRESS = 120;
const byName = new Intl.Collator("en", { numeric: true }).compare;

function requireWallAccess(actor: Actor): void {
  if (actor.kind !== "wall") requireRole(actor, "viewer");
}

async function waitingCounts(stops: { job: string }[], now: Date): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const row of await findRows(
    "Job",
    "key",
    stops.map(({ job }) => jobKey(job)),
  ))
    counts.set(row.name, (await jobsWaitingFor(jobFromRow(row), now)).length);
  return counts;
}

/** The same for every reader of a tag, so one read can serve them all. */
async function buildWall(tag: string | undefined, now: Date): Promise<Wall> {
  const scope = await readTagScope(tag, now);
  const tagged = scope ? new Set(scope.jobs.values()) : undefined;
  const [open, parts] = await Promise.all([readOpenStops(scope), readParts(now)]);
  const { counts: jobs, quiet } = await jobTiles(open, tagged);
  const stops = [...open.jobs.values()];
  const worst = stops.slice(0, LINES_FOR_STOPS / 2);
  const items = await itemsOfStops(worst.map(({ periodId }) => periodId));
  const progress = await readProgress();
  const waiting = await waitingCounts(worst, now);
  const handoffs = await handedOff(worst.map(({ periodId, ownerId }) => ({ id: periodId, ownerId })));
  const ofTag = scope && { steps: { some: { jobId: { in: [...scope.jobs.keys()] } } } };
  let lines = 0;
  const listed = worst
    .map(({ periodId, job, period, state, look, since, owner, stops }): WallStop => ({
      ...{ job, period, state, look, owner, stops },
      since: since.toISOString(),
      handedOff: handoffs.get(periodId),
      otherTeam: scope?.blocking.has(periodId) || undefined,
      items: items.get(periodId),
      atWork: progress.get(job),
      waitingJobs: waiting.get(job) || undefined,
    }))
    .filter((stop) => (lines += 2 + batchLines(stop)) <= LINES_FOR_STOPS);
  return {
    at: now.toISOString(),
    tag: scope?.tag,
    counts: open.counts,
    stops: listed,
    stoppedJobs: stops.length,
    stoppedPlans: await read().plan.count({ where: { status: "stopped", ...ofTag } }),
    jobs,
    tiles: quiet && [
      ...stops.slice(listed.length).map(({ job, state, look }): Tile => [job, look ?? state]),
      ...quiet.sort(([a], [b]) => byName(a, b)),
    ],
    progress: [...progress]
      .filter(([job]) => quiet && !open.jobs.has(job) && (tagged?.has(job) ?? true))
      .slice(0, MOST_IN_PROGRESS)
      .map(([job, { items }]) => [job, items]),
    health: summarizeParts(parts),
  };
}

export async function readWall(actor: Actor, tag: string | undefined, now: Date): Promise<Wall> {
  requireWallAccess(actor);
  return buildWall(tag, now);
}

/** A wall that hears nothing for a few of these turns grey. */
const IDLE_MS = 2000;
const LEAST_GAP_MS = 200;
/** After a slow read it rests this many times as long, so that walls cannot crowd out records. */
const REST_FACTOR = 3;

type Follower = (json: string) => void;

/** Each with its tag. */
const followers = new Map<Follower, string | undefined>();
const feed = {
  reading: false,
  again: false,
  failing: false,
  restUntil: 0,
  timer: undefined as NodeJS.Timeout | undefined,
};

async function publish(): Promise<void> {
  if (followers.size === 0) return;
  Object.assign(feed, { reading: true, again: false });
  const began = performance.now();
  try {
    for (const tag of new Set(followers.values())) {
      const json = JSON.stringify(await buildWall(tag, new Date()));
      for (const [follower, followed] of followers) if (followed === tag) follower(json);
    }
    feed.failing = false;
  } catch (error) {
    // Nothing is sent, so the walls age and turn grey.
    if (!feed.failing) log.error(error, "The wall could not be read. It keeps trying.");
    feed.failing = true;
  }
  const ended = performance.now();
  const rest = Math.min(IDLE_MS, Math.max(LEAST_GAP_MS, (ended - began) * REST_FACTOR));
  Object.assign(feed, { reading: false, restUntil: ended + rest });
  publishIn(feed.again ? rest : IDLE_MS);
}

function publishIn(milliseconds: number): void {
  clearTimeout(feed.timer);
  feed.timer = setTimeout(() => void publish(), milliseconds).unref();
}

function publishSoon(): void {
  if (feed.again) return;
  feed.again = true;
  if (!feed.reading) publishIn(Math.max(0, feed.restUntil - performance.now()));
}

/** Gives the wall as JSON whenever it may have changed, read once for all who follow a tag. Returns the way to stop. */
export function followWall(actor: Actor, tag: string | undefined, follower: Follower): () => void {
  requireWallAccess(actor);
  if (followers.size === 0) {
    feed.again = false;
    changes.on("job", publishSoon).on("anything", publishSoon);
  }
  followers.set(follower, tag);
  publishSoon();
  return () => {
    followers.delete(follower);
    if (followers.size === 0) changes.off("job", publishSoon).off("anything", publishSoon);
  };
}
