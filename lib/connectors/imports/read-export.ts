import { Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { z } from "zod";
import { instant } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { stopEarly } from "@/lib/base/stop-early";
import { MS_BETWEEN_PAUSES, pause } from "@/lib/connectors/sheet/pauses";
import { withMaskedNames } from "@/lib/core/records/clean-record";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import { jobInput } from "@/lib/protocol/job-definition";
import { recordSchema } from "@/lib/protocol/record-schema";
import { CSV_HEADER_START, JSON_START, checkOf, lineFromCells, type ExportLine } from "./export-format";

const BYTES_BETWEEN_PAUSES = 64 * 1024;
const jobRules = jobInput.pick({ stages: true, silenceSeconds: true, maxDurationSeconds: true }).required();
const arrival = z.object({ recordId: z.uuid(), receivedAt: instant, jobRules: jobRules.optional(), check: z.string() });

const startsWith = (bytes: Buffer, text: string): boolean =>
  bytes.subarray(0, Buffer.byteLength(text)).toString() === text;

function* partsOf(bytes: Buffer, from: number): Generator<Buffer> {
  for (let at = from; at < bytes.length; at += BYTES_BETWEEN_PAUSES)
    yield bytes.subarray(at, at + BYTES_BETWEEN_PAUSES);
}

async function* csvLines(bytes: Buffer): AsyncGenerator<unknown> {
  const rows = Readable.from(partsOf(bytes, bytes.indexOf("\n") + 1)).pipe(parse({ record_delimiter: "\r\n" }));
  for await (const cells of rows) yield lineFromCells(cells as string[]);
}

function* jsonLines(bytes: Buffer): Generator<unknown> {
  for (let at = 0; at < bytes.length;) {
    const end = bytes.indexOf("\n", at) + 1 || bytes.length;
    yield JSON.parse(bytes.toString("utf8", at, end));
    at = end;
  }
}

function untouched(line: unknown, now: Date): TracedRecord | null {
  const [record, own] = [stopEarly(recordSchema).safeParse(line).data, stopEarly(arrival).safeParse(line).data];
  if (!record || !own || own.check !== checkOf(line as ExportLine)) return null;
  const receivedAt = new Date(Math.min(Date.parse(own.receivedAt), now.getTime()));
  const exported = { id: own.recordId, receivedAt, jobRules: maskFields(own.jobRules) };
  return { ...withMaskedNames(record), [ORIGIN]: { exported } };
}

/**
 * Reads our own export to the letter, where a sheet's reader would tidy it: "none" is a reason here, and `2026/10` a
 * period's name. Null for any other file, and for an export that was edited or saved by a spreadsheet.
 */
export async function readExport(bytes: Buffer, mostRows: number, now: Date): Promise<TracedRecord[] | null> {
  const lines = startsWith(bytes, CSV_HEADER_START)
    ? csvLines(bytes)
    : startsWith(bytes, JSON_START)
      ? jsonLines(bytes)
      : [];
  const records = new Map<string | undefined, TracedRecord>();
  let count = 0;
  let pausedAt = performance.now();
  try {
    for await (const line of lines) {
      const record = untouched(line, now);
      if (!record || ++count > mostRows) return null;
      records.set(record[ORIGIN]?.exported?.id, record);
      if (performance.now() - pausedAt < MS_BETWEEN_PAUSES) continue;
      await pause();
      pausedAt = performance.now();
    }
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof CsvError) return null;
    throw error;
  }
  return count > 0 ? [...records.values()] : null;
}
