import { digest } from "@/lib/base/digest";
import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { openPause, type Job } from "@/lib/core/jobs/job";
import { setPause } from "@/lib/core/jobs/pauses";
import { notepadKey, writeNotepad } from "@/lib/core/notepad/write-notepad";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { HermesAttempt, HermesJob, HermesSync } from "@/lib/protocol/hermes/sync-schema";
import type { JobEvidence } from "@/lib/protocol/hermes/views";
import { triedToDeliver } from "./attempt-record";
import { DELIVER, FIRST_SETTINGS, RUN, nameOf, scheduleOf } from "./job-definition";

export interface SyncContext {
  tx: Tx;
  actor: Actor;
  source: Source;
  sync: HermesSync;
  now: Date;
}

export interface KnownJob {
  job: Job;
  evidence: JobEvidence | null;
}

/** Hermes has already stopped starting the job, so this waits for nobody. A person's own pause stays. */
async function mirrorPause({ tx, source, now }: SyncContext, job: Job, found: HermesJob): Promise<void> {
  const open = openPause(job);
  if (found.paused && !open)
    await setPause(tx, job, actorOf(source), { from: now.getTime(), reason: found.pausedReason, origin: "token" }, now);
  else if (!found.paused && open?.origin === "token") await setPause(tx, job, actorOf(source), null, now);
}

/** Hermes keeps no history of its notepad. Copied into the job's own, it gets one. */
async function mirrorNotepad(
  context: SyncContext,
  job: Job,
  found: HermesJob,
  before: JobEvidence | null,
): Promise<void> {
  if (!found.notepad) return;
  const former = new Map(before?.notepad?.map(({ key, value }) => [key, value]));
  const present = new Map(found.notepad.map(({ key, value }) => [key, value]));
  const changes = [...new Set([...former.keys(), ...present.keys()])]
    .filter((key) => former.get(key) !== present.get(key) && notepadKey.safeParse(key).success)
    .map((key): [string, string | null] => [key, present.get(key) ?? null]);
  if (changes.length > 0) await writeNotepad(context.tx, job, actorOf(context.source), changes, { at: context.now });
}

/** Brings a job into line with Hermes'. It is defined again only when Hermes' has changed, so a person's settings stay. */
export async function mirrorJob(
  context: SyncContext,
  found: HermesJob,
  attempts: HermesAttempt[],
  known: KnownJob | undefined,
): Promise<{ job: Job; evidence: JobEvidence; warning?: string }> {
  const { tx, actor, source, sync, now } = context;
  const before = known?.evidence ?? null;
  // Once it has the stage it keeps it, because its earlier runs name it.
  const delivers = !!before?.delivers || (found.deliver ?? "local") !== "local" || attempts.some(triedToDeliver);
  const { schedule, trouble } = scheduleOf(found.schedule, sync.timeZone, now);
  const definition = { schedule, stages: delivers ? [RUN, DELIVER] : [RUN] };
  const way = found.schedule ? "hermes" : "by_hand";
  const defined = digest(JSON.stringify([definition, way]));

  let job = before?.defined === defined ? known?.job : undefined;
  job ??= await linkJob(
    tx,
    source,
    { key: found.id, name: nameOf(found), way, definition: { ...(!known && FIRST_SETTINGS), ...definition } },
    actor,
    now,
  );
  await mirrorPause(context, job, found);
  await mirrorNotepad(context, job, found, before);
  return {
    job,
    evidence: { ...found, host: sync.host, profile: sync.profile, defined, delivers },
    warning: trouble && `A missed run of "${job.name}" will not be noticed. ${trouble}`,
  };
}
