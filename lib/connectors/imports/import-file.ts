import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { label, jobKey } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { FIELDS } from "@/lib/connectors/sheet/columns";
import { DATE_ORDERS } from "@/lib/connectors/sheet/dates";
import { checkMemory } from "@/lib/connectors/sheet/pacing";
import { jobFromRow, timeZoneOf } from "@/lib/core/jobs/job";
import { withMaskedNames } from "@/lib/core/records/clean-record";
import type { TracedRecord } from "@/lib/core/records/origin";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { ImportAnswer, ImportDetail, ImportEvent } from "@/lib/protocol/imports";
import { ENCODINGS } from "@/lib/protocol/sheet-layout";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import { compareWithStored } from "./compare-with-stored";
import { readExport } from "./export-format";
import { groupPeriods } from "./group-periods";
import { storeFile } from "./store-file";

const mapping = z
  .string()
  .transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('Give a JSON object, such as {"Task": "job", "Memo": null}.');
      return z.NEVER;
    }
  })
  .pipe(z.record(z.string(), z.enum(FIELDS).nullable()));

const readingChoices = z.object({
  timeZone: z.string().refine(isTimeZone, "Give an IANA time zone, such as Asia/Tokyo.").optional(),
  mapping: mapping.optional(),
  worksheet: z.string().max(200).optional(),
  encoding: z.enum(ENCODINGS).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
});

export const importQuery = readingChoices.extend({
  dryRun: z.stringbool().default(false),
  detail: z.stringbool().optional(),
  name: label(255).optional(),
});

const RECORDS_PREVIEWED = 20;
const CORRECTIONS_LISTED = 1000;

interface ImportWatcher {
  /** Throws to abandon the work. */
  tell?: (event: ImportEvent) => void;
  /** Throws if the import must not go on. */
  beforeCommit?: () => unknown;
}

async function jobZones(): Promise<Map<string, string | null>> {
  const jobs = await read().job.findMany({ where: { watched: true } });
  return new Map(jobs.map((row) => [row.key, timeZoneOf(jobFromRow(row))]));
}

/** Every record of the file, or a refusal that names its bad rows. */
async function readFile(
  bytes: Buffer,
  { timeZone, mapping, worksheet, encoding, dateOrder }: z.infer<typeof readingChoices>,
  now: Date,
  tell: (event: ImportEvent) => void,
): Promise<{ records: TracedRecord[]; warnings: string[] }> {
  tell({ progress: { step: "opening", share: 0 } });
  const exported = !mapping && (await readExport(bytes, now));
  if (exported) return { records: exported, warnings: [] };

  // The readers and their libraries are 1.4 MB of code, so a start does not load them.
  const { openSheet } = await import("@/lib/connectors/sheet/read-sheet");
  const zones = await jobZones();
  const sheet = await openSheet(bytes, {
    ...{ timeZone, mapping, worksheet, encoding, dateOrder },
    zoneOfJob: (job) => zones.get(jobKey(job)) ?? undefined,
    onProgress: (share) => tell({ progress: { step: "opening", share } }),
  });
  tell({ layout: sheet.layout });
  const records: TracedRecord[] = [];
  for await (const batch of sheet.batches()) {
    for (const { record } of batch) records.push(withMaskedNames(record));
    tell({ progress: { step: "reading", share: records.length / sheet.rowCount } });
  }
  return { records, warnings: sheet.warnings };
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

// A file is held in memory while it is imported, so the bound is each server's own. Nothing else rests on it.
const AT_ONCE = 2;
const MOST_WAITING = 16;
const RETRY_SECONDS = 30;

let running = 0;
const waiting: (() => void)[] = [];

export async function takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running < AT_ONCE) running += 1;
  else if (waiting.length < MOST_WAITING) await new Promise<void>((resolve) => waiting.push(resolve));
  else throw new Problem("too_many", "Too many imports are waiting. Try again in a moment.", [], RETRY_SECONDS);
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}
