import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { identifier, jobKey, storable } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import type { Job } from "@/lib/core/jobs/job";
import { lockOrCreateJobs, saveJobs } from "@/lib/core/jobs/load-jobs";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { driver, write } from "@/lib/platform/database/database";
import type { NotepadChange, Tx } from "@/lib/platform/database/driver";
import { insertRows, query, updateRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { NotepadEntry } from "@/lib/protocol/notepad";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { requireUsableNotepad } from "./notepad-hold";
import { LIVE_KEYS, entryOf } from "./read-notepad";
import { holdsValue, requireWholeValue, storedEntry, storedKey } from "./stored-entry";

const KEYS_ON_THE_JOB = 50;

export const notepadKey = identifier;
export const notepadValue = z
  .string()
  .max(4000)
  .refine((value) => value === storable(value), saying(invalid("unstorable")));
export const notepadInput = z.strictObject({
  key: notepadKey,
  value: notepadValue.nullable(),
  expect: notepadValue.nullable().optional(),
  runId: identifier.optional(),
});

interface Origin {
  at: Date;
  runId?: string;
  period?: string;
  /** It is a record's word about the past, so a key that has changed since keeps its value. */
  reported?: boolean;
}

/** Adds to the history, and never rewrites it. The job must be locked. */
export async function writeNotepad(
  tx: Tx,
  job: Job,
  actor: Actor,
  wanted: [key: string, value: string | null][],
  origin: Origin,
): Promise<void> {
  const { at, runId = null, period, reported } = origin;
  const entries = [];
  for (const [key, given] of wanted) entries.push({ given, ...(await storedEntry(job.id, key, given)) });
  const keys = driver().rowSource(
    "NotepadChange",
    ["key"],
    entries.map(({ key }) => ({ key })),
  );
  const present = await query<NotepadChange>(
    `SELECT * FROM "NotepadChange" WHERE "jobId" = ? AND "current" AND "key" IN (${keys.select})`,
    ...[job.id, keys.json],
  );
  const byKey = new Map(present.map((change) => [change.key, change]));
  const changed = entries.filter(({ key, given }) => {
    const last = byKey.get(key);
    return !holdsValue(last, given) && !(reported && last && last.at > at);
  });
  if (actor.kind === "person" && !reported)
    for (const { key, given } of changed) requireWholeValue(byKey.get(key), given);
  if (changed.length === 0 && (job.notepad || !reported)) return;

  const replaced = changed.flatMap(({ key }) => byKey.get(key) ?? []);
  await updateRows(
    tx,
    "NotepadChange",
    replaced.map(({ id }) => ({ id, current: false })),
  );
  await insertRows(
    tx,
    "NotepadChange",
    changed.map(({ key, value, sealed }) => ({
      jobId: job.id,
      key,
      value,
      sealed,
      current: true,
      at,
      by: actor.name,
      runId,
    })),
  );
  const latest = await tx.notepadChange.findMany({
    where: { jobId: job.id, ...LIVE_KEYS },
    orderBy: { id: "desc" },
    take: KEYS_ON_THE_JOB,
  });
  job.notepad = Object.fromEntries(latest.map(({ key, value }) => [key, value ?? ""]));
  await saveJobs(tx, job);
  // A job's own changes are its daily work, and have the notepad's history. A person's is a decision.
  if (actor.kind === "person" && !reported && changed.length > 0) {
    await audit(tx, {
      actor,
      action: "notepad.changed",
      at,
      job: job.name,
      period,
      detail: { keys: changed.map(({ key }) => key) },
    });
  }
}

async function liveChange(tx: Tx, job: Job, key: string): Promise<NotepadChange | undefined> {
  const where = { jobId: job.id, key: await storedKey(job.id, key), ...LIVE_KEYS };
  return (await tx.notepadChange.findFirst({ where })) ?? undefined;
}

/** Refuses unless each key holds the value that the caller saw, or null for none. The job must be locked. */
export async function requireNotepadValues(
  tx: Tx,
  job: Job,
  expected: [key: string, value: string | null][],
): Promise<void> {
  for (const [key, value] of expected) {
    const present = await liveChange(tx, job, key);
    if (!holdsValue(present, value))
      throw new Problem("conflict", jobError("notepadChanged", { key: present?.key ?? key }));
  }
}

export async function takeReportedNotepad(
  tx: Tx,
  job: Job,
  actor: Actor,
  { notepad, lastSeenAt, status, runId }: RunRecord,
  now: Date,
): Promise<void> {
  if (!notepad || status === "refused") return;
  const at = new Date(Math.min(lastSeenAt ? Date.parse(lastSeenAt) : Infinity, now.getTime()));
  await writeNotepad(tx, job, actor, Object.entries(notepad), { at, runId, reported: true });
}

/** With `expect` it is a compare-and-set, so that of two runs only one can mark an item as its own. */
export async function setNotepadKey(
  actor: Actor,
  name: string,
  input: z.infer<typeof notepadInput>,
  now: Date,
): Promise<{ entry: NotepadEntry | null }> {
  requireJobAccess(actor, name);
  const { key, value, expect, runId } = input;
  return write(async (tx) => {
    const job = mustGet((await lockOrCreateJobs(tx, [name], now)).jobs, jobKey(name));
    await requireUsableNotepad(actor, job);
    if (expect !== undefined) await requireNotepadValues(tx, job, [[key, expect]]);
    await writeNotepad(tx, job, actor, [[key, value]], { at: now, runId });
    const change = await liveChange(tx, job, key);
    return { entry: change ? entryOf(change) : null };
  });
}
