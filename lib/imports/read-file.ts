import { z } from "zod";
import { read } from "@/lib/db/database";
import { jobKey } from "@/lib/fields";
import { jobFromRow, timeZoneOf } from "@/lib/jobs/job";
import { withMaskedNames } from "@/lib/records/clean-record";
import type { TracedRecord } from "@/lib/records/origin";
import { isTimeZone } from "@/lib/schedule/check-schedule";
import { FIELDS } from "@/lib/sources/sheet/columns";
import { DATE_ORDERS } from "@/lib/sources/sheet/dates";
import { ENCODINGS } from "@/lib/sources/sheet/layout";
import { SHEET_LIMITS } from "@/lib/sources/sheet/limits";
import { openSheet } from "@/lib/sources/sheet/read-sheet";
import { readExport } from "./read-export";
import type { ImportEvent } from "./views";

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
