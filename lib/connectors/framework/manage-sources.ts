import { v7 as uuid } from "uuid";
import { clockFrom, givingWay } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs, saveJobs } from "@/lib/core/jobs/load-jobs";
import { setPause } from "@/lib/core/jobs/pauses";
import { type AnySettings } from "@/lib/core/sources/connector";
import { lockSource } from "@/lib/core/sources/lock-source";
import { tellRecovered } from "@/lib/features/alerts/source-alerts";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { seal, unseal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { driver, write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { lookAgain } from "./store-sync";

/** How long after a good sync a source counts as stale. */
const STALE_SECONDS = 300;

/** One that has this kind and name already is given back unchanged. The caller authorises, by its kind's rule. */
export async function findOrAddSource(
  tx: Tx,
  actor: Actor,
  { kind, name, settings }: { kind: string; name: string; settings?: AnySettings },
  now: Date,
): Promise<{ source: Source; added: boolean }> {
  await driver().lockName(tx, `source-name/${kind}/${name}`);
  const known = await tx.source.findFirst({ where: { kind, name, removedAt: null } });
  if (known) return { source: known, added: false };
  const sealed = settings === undefined ? null : seal(JSON.stringify(settings));
  const staleAt = new Date(now.getTime() + STALE_SECONDS * 1000);
  const source = await tx.source.create({
    data: { id: uuid(), kind, name, sealed, staleSeconds: STALE_SECONDS, staleAt, createdAt: now },
  });
  await audit(tx, { actor, action: "source.added", at: now, detail: { kind, name } });
  announce("job", name);
  return { source, added: true };
}

export async function changeSourceSettings(
  tx: Tx,
  actor: Actor,
  id: string,
  settings: AnySettings,
  now: Date,
): Promise<Source> {
  const { kind, name } = await lockSource(tx, id);
  await audit(tx, { actor, action: "source.changed", at: now, detail: { kind, name } });
  return tx.source.update({ where: { id }, data: { sealed: seal(JSON.stringify(settings)) } });
}

/** Null where there are none, or they were sealed with another data folder's secret. */
export function settingsOf({ sealed }: Source): AnySettings | null {
  return JSON.parse((sealed && unseal(sealed)) ?? "null") as AnySettings | null;
}

export function cursorOf({ bookmark }: Source): unknown {
  return JSON.parse(bookmark ?? "null");
}

async function detachJobs(tx: Tx, actor: Actor, source: Source, jobs: Job[], now: Date): Promise<void> {
  for (const job of jobs) {
    Object.assign(job, { sourceId: null, sourceWay: null, sourceStaleAt: now });
    // As a token's pause, which the source can lift if it is added again.
    const why = sourceError("pausedOnRemoval", { name: source.name });
    await setPause(
      tx,
      job,
      actor,
      { from: now.getTime(), reason: why.text, reasonStatement: why, origin: "token" },
      now,
    );
  }
  await saveJobs(tx, ...jobs);
  await lookAgain(tx, jobs, now, { history: false });
}

const JOBS_PER_SLICE = 50;

/** The source goes with the last of its jobs, so a removal that was cut off can be repeated. */
async function removeSlice(tx: Tx, actor: Actor, id: string, now: Date): Promise<{ jobs: number; isGone: boolean }> {
  const source = await lockSource(tx, id);
  const linked = await tx.job.findMany({ where: { sourceId: id }, select: { name: true }, take: JOBS_PER_SLICE });
  const jobs = await lockJobs(
    tx,
    linked.map(({ name }) => name),
  );
  await detachJobs(tx, actor, source, [...jobs.values()], now);
  if (linked.length === JOBS_PER_SLICE) return { jobs: jobs.size, isGone: false };
  await tellRecovered(tx, source, "removed", now);
  await tx.source.update({ where: { id }, data: { removedAt: now, sealed: null, bookmark: null } });
  await audit(tx, { actor, action: "source.removed", at: now, detail: { kind: source.kind, name: source.name } });
  announce("job", source.name);
  return { jobs: jobs.size, isGone: true };
}

/** Its jobs keep their history, and are paused: with nothing to read them, each slot would look missed. */
export async function removeSource(actor: Actor, id: string, now: Date): Promise<{ pausedJobs: number }> {
  requireRole(actor, "admin");
  const clock = clockFrom(now);
  for (let pausedJobs = 0; ;) {
    const { jobs, isGone } = await givingWay(() => write((tx) => removeSlice(tx, actor, id, clock())));
    pausedJobs += jobs;
    if (isGone) return { pausedJobs };
  }
}
