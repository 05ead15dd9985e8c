import { z } from "zod";
import { jobKey } from "@/lib/base/fields";
import { FIELDS } from "@/lib/connectors/sheet/columns";
import { DATE_ORDERS } from "@/lib/connectors/sheet/dates";
import { SHEET_LIMITS } from "@/lib/connectors/sheet/limits";
import { openSheet } from "@/lib/connectors/sheet/read-sheet";
import { jobFromRow, timeZoneOf } from "@/lib/core/jobs/job";
import { withMaskedNames } from "@/lib/core/records/clean-record";
import type { TracedRecord } from "@/lib/core/records/origin";
import { read } from "@/lib/platform/database/database";
import type { ImportEvent } from "@/lib/protocol/imports";
import { ENCODINGS } from "@/lib/protocol/sheet-layout";
import { isTimeZone } from "@/lib/rules/schedule/check-schedule";
import { readExport } from "./read-export";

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

export const readingChoices = z.object({
  timeZone: z.string().refine(isTimeZone, "Give an IANA time zone, such as Asia/Tokyo.").optional(),
  mapping: mapping.optional(),
  worksheet: z.string().max(200).optional(),
  encoding: z.enum(ENCODINGS).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
});

async function jobZones(): Promise<Map<string, string | null>> {
  const jobs = await read().job.findMany({ where: { watched: true } });
  return new Map(jobs.map((row) => [row.key, timeZoneOf(jobFromRow(row))]));
}

/** Every record of the file, or a refusal that names its bad rows. */
export async function readFile(
  bytes: Buffer,
  { timeZone, mapping, worksheet, encoding, dateOrder }: z.infer<typeof readingChoices>,
  now: Date,
  tell: (event: ImportEvent) => void,
): Promise<{ records: TracedRecord[]; warnings: string[] }> {
  tell({ progress: { step: "opening", share: 0 } });
  const exported = !mapping && (await readExport(bytes, SHEET_LIMITS.rows, now));
  if (exported) return { records: exported, warnings: [] };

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
