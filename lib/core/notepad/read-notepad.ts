import { z } from "zod";
import { identifier } from "@/lib/base/fields";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { NotepadChange as ChangeRow } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { NotepadChange, NotepadEntry } from "@/lib/protocol/notepad";
import type { Page } from "@/lib/protocol/periods";
import { requireUsableNotepad } from "./notepad-hold";
import { exactEntry, storedKey } from "./stored-entry";

export const historyQuery = paging.extend({ key: identifier.optional() });
export const notepadQuery = historyQuery.extend({ prefix: identifier.optional() });

export const LIVE_KEYS = { current: true, value: { not: null } };

function shownEntry({ key, value, at, by }: ChangeRow): NotepadEntry {
  return { key, value: value ?? "", at: at.toISOString(), by };
}

/** As the job wrote it. */
export function entryOf(change: ChangeRow): NotepadEntry {
  return { ...shownEntry(change), ...exactEntry(change) };
}

/** By key. A job needs the exact entries, and a page shows them with their secrets masked. */
export async function listNotepad(
  actor: Actor,
  name: string,
  { key, prefix = "", cursor, limit }: z.infer<typeof notepadQuery>,
  as: "exact" | "shown" = "exact",
): Promise<Page<NotepadEntry>> {
  requireJobAccess(actor, name);
  const job = await findJob(name);
  await requireUsableNotepad(actor, job);
  // Not LIKE, which takes % and _ in a prefix for wildcards, and on SQLite ignores case.
  const found = await query<{ id: number }>(
    `SELECT "id" FROM "NotepadChange" WHERE "jobId" = ? AND "key" ${key ? "=" : ">"} ? AND "current" AND "value" IS NOT NULL
     AND substr("key", 1, ${[...prefix].length}) = ? ORDER BY "key" LIMIT ${limit + 1}`,
    job.id,
    key ? await storedKey(job.id, key) : (readCursor(identifier, cursor) ?? ""),
    prefix,
  );
  const ids = found.map(({ id }) => id);
  const rows = await read().notepadChange.findMany({ where: { id: { in: ids } } });
  rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const page = pageOf(rows, limit, (row) => row.key);
  return { ...page, items: page.items.map(as === "exact" ? entryOf : shownEntry) };
}

/** Newest first. */
export async function listNotepadHistory(
  actor: Actor,
  name: string,
  { key, cursor, limit }: z.infer<typeof historyQuery>,
): Promise<Page<NotepadChange>> {
  requireJobAccess(actor, name);
  const { id: jobId } = await findJob(name);
  const where = { jobId, key: key && (await storedKey(jobId, key)), id: { lt: readCursor(z.int32(), cursor) } };
  const rows = await read().notepadChange.findMany({ where, orderBy: { id: "desc" }, take: limit + 1 });
  return pageOf(
    rows.map((row) => ({ id: row.id, ...shownEntry(row), value: row.value, runId: row.runId })),
    limit,
    (change) => change.id,
  );
}
