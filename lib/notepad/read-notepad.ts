import { z } from "zod";
import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { read } from "@/lib/db/database";
import type { NotepadChange as ChangeRow } from "@/lib/db/driver";
import { query } from "@/lib/db/sql";
import { identifier } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { pageOf, paging, readCursor } from "@/lib/paging";
import type { Page } from "@/lib/periods/views";
import { requireUsableNotepad } from "./notepad-hold";
import type { NotepadChange, NotepadEntry } from "./views";

export const historyQuery = paging.extend({ key: identifier.optional() });
export const notepadQuery = historyQuery.extend({ prefix: identifier.optional() });

export const LIVE_KEYS = { current: true, value: { not: null } };

export function entryOf({ key, value, at, by }: ChangeRow): NotepadEntry {
  return { key, value: value ?? "", at: at.toISOString(), by };
}

/** By key. */
export async function listNotepad(
  actor: Actor,
  name: string,
  { key, prefix = "", cursor, limit }: z.infer<typeof notepadQuery>,
): Promise<Page<NotepadEntry>> {
  requireJobAccess(actor, name, "viewer");
  const job = await findJob(name);
  await requireUsableNotepad(actor, job);
  // Not LIKE, which takes % and _ in a prefix for wildcards, and on SQLite ignores case.
  const found = await query<{ id: number | bigint }>(
    `SELECT "id" FROM "NotepadChange" WHERE "jobId" = ? AND "key" ${key ? "=" : ">"} ? AND "current" AND "value" IS NOT NULL
     AND substr("key", 1, ${[...prefix].length}) = ? ORDER BY "key" LIMIT ${limit + 1}`,
    job.id,
    key ?? readCursor(identifier, cursor) ?? "",
    prefix,
  );
  const ids = found.map(({ id }) => Number(id));
  const rows = await read().notepadChange.findMany({ where: { id: { in: ids } } });
  return pageOf(rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)).map(entryOf), limit, (entry) => entry.key);
}

/** Newest first. */
export async function listNotepadHistory(
  actor: Actor,
  name: string,
  { key, cursor, limit }: z.infer<typeof historyQuery>,
): Promise<Page<NotepadChange>> {
  requireJobAccess(actor, name, "viewer");
  const where = { jobId: (await findJob(name)).id, key, id: { lt: readCursor(z.int32(), cursor) } };
  const rows = await read().notepadChange.findMany({ where, orderBy: { id: "desc" }, take: limit + 1 });
  return pageOf(
    rows.map((row) => ({ id: row.id, ...entryOf(row), value: row.value, runId: row.runId })),
    limit,
    (change) => change.id,
  );
}
