import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { label } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { checkMemory } from "@/lib/connectors/sheet/memory";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import type { ImportAnswer, ImportDetail, ImportEvent } from "@/lib/protocol/imports";
import { compareWithStored } from "./compare-with-stored";
import { groupPeriods } from "./group-periods";
import { readFile, readingChoices } from "./read-file";
import { storeFile } from "./store-file";

export const importQuery = readingChoices.extend({
  dryRun: z.stringbool().default(false),
  detail: z.stringbool().optional(),
  name: label(255).optional(),
});

const RECORDS_PREVIEWED = 20;
const CORRECTIONS_LISTED = 1000;

export interface ImportWatcher {
  /** Throws to abandon the work. */
  tell?: (event: ImportEvent) => void;
  /** Throws if the import must not go on. */
  beforeCommit?: () => unknown;
}

/**
 * Reads and checks the whole file before anything is stored, so one bad row stores nothing. A dry run takes the same
 * steps but the last, so its counts and warnings are the real ones. Nothing is ever voided here.
 */
export async function importFile(
  actor: Actor,
  bytes: Buffer,
  query: z.infer<typeof importQuery>,
  now: Date,
  { tell = () => undefined, beforeCommit = () => undefined }: ImportWatcher = {},
): Promise<ImportAnswer | ImportDetail> {
  requireRole(actor, "responder");
  // An import takes a while, and must not judge a period at a time before another writer's.
  const began = Date.now();
  const clock = (): Date => new Date(now.getTime() + Date.now() - began);

  const { records, warnings } = await readFile(bytes, query, now, tell);
  const total = records.length;
  const periods = await groupPeriods(records, now);
  const found = await compareWithStored(periods, query.name, now, (rows) =>
    tell({ progress: { step: "comparing", share: rows / total } }),
  );
  const accepted = query.dryRun
    ? found.accepted
    : await storeFile({
        ...{ actor, total, clock, beforeCommit, name: query.name, digest: digest(bytes), changed: found.changed },
        onProgress: (rows) => tell({ progress: { step: "storing", share: rows / total } }),
      });

  const answer: ImportAnswer = { accepted, duplicates: total - accepted, warnings: [...warnings, ...found.warnings] };
  // Such an answer is a second copy of every record.
  if (query.dryRun && !query.detail) checkMemory(periods.reduce((sum, { bytes }) => sum + bytes, 0));
  if (query.dryRun) answer.records = query.detail ? maskFields(records.slice(0, RECORDS_PREVIEWED)) : records;
  const correctionCount = found.corrections.size;
  if (query.detail)
    return { ...answer, correctionCount, corrections: [...found.corrections.values()].slice(0, CORRECTIONS_LISTED) };
  if (correctionCount > 0) {
    answer.warnings.push(
      `Corrected rows replace ${correctionCount} of the records imported earlier. Those count until they are voided: the import page and "resumegate import" offer that.`,
    );
  }
  return answer;
}
