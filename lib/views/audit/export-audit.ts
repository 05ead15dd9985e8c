import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { CSV_START, csvLine } from "@/lib/base/csv";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { AuditEntryView } from "@/lib/protocol/audit";
import { entriesById, auditFilter, searchAudit } from "./list-audit";

export const exportQuery = auditFilter.extend({ format: z.enum(["csv", "jsonl"]).default("csv") });

const BATCH = 500;
const COLUMNS = ["id", "at", "action", "actorKind", "actorId", "actorName", "tokenId", "job", "period", "detail"];

const LINE = {
  csv: ({ id, at, action, actor, job, period, detail }: AuditEntryView): string =>
    csvLine([id, at, action, actor.kind, actor.id, actor.name, actor.tokenId, job, period, JSON.stringify(detail)]),
  jsonl: (entry: AuditEntryView): string => `${JSON.stringify(entry)}\n`,
};

/** Every matching entry, newest first, a batch at a time. `admitAgain` throws once the reader may no longer read. */
export async function exportAudit(
  actor: Actor,
  query: z.infer<typeof exportQuery>,
  now: Date,
  admitAgain: () => Promise<unknown>,
): Promise<AsyncIterable<string>> {
  requireRole(actor, "lead");
  const nextIds = await searchAudit(query);
  await write((tx) => audit(tx, { actor, action: "audit.exported", at: now, detail: query }));

  async function* parts(): AsyncGenerator<string> {
    if (query.format === "csv") yield CSV_START + csvLine(COLUMNS);
    for (let ids = await nextIds(BATCH); ids.length > 0; ids = await nextIds(BATCH, ids.at(-1))) {
      yield (await entriesById(ids)).map(LINE[query.format]).join("");
      // SQLite answers without ever letting another request in.
      await setImmediate();
      await admitAgain();
    }
  }
  return parts();
}
