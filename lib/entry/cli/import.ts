import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ImportDetail, ImportEvent, ImportProgress } from "@/lib/protocol/imports";
import { WORD_MEANINGS, needsMeaning, type SheetLayout } from "@/lib/protocol/sheet-layout";
import { readServerAddress, Refused, ServerClient, type ServerAddress } from "@/lib/runner/server/server-client";
import { uploadFile } from "@/lib/runner/server/upload-file";
import { printLine } from "@/lib/runner/system/terminal";
import { say } from "./program";

export interface ImportFlags {
  dryRun?: boolean;
  timeZone?: string;
  map?: string[];
  word?: string[];
  remembered?: string;
  worksheet?: string;
  encoding?: string;
  dateOrder?: string;
  voidReplaced?: boolean;
}

function mappingOf(pairs: string[]): string {
  const entries = pairs.map((pair) => {
    const at = pair.lastIndexOf("=");
    if (at < 1) throw new Error(`--map takes header=field, such as "Task=job", not "${pair}".`);
    return [pair.slice(0, at), pair.slice(at + 1) || null];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

function wordsOf(flags: string[]): string {
  const byField = new Map<string, object>();
  for (const flag of flags) {
    const [, field, word, meaning] = /^([\w.]+):(.+)=(\w*)$/s.exec(flag) ?? [];
    if (!field || !word)
      throw new Error(`--word takes field:word=meaning, such as "status:on hold=unknown", not "${flag}".`);
    byField.set(field, { ...byField.get(field), [word]: meaning || null });
  }
  return JSON.stringify(Object.fromEntries(byField));
}

function showProgress(progress?: ImportProgress): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${progress ? `${progress.step} ${Math.floor(progress.share * 100)}%` : ""}`);
}

/** Names the flags that would answer what the file leaves open. */
function showQuestions({ missing, words }: SheetLayout): void {
  if (missing.includes("job")) say(`Name the column that holds the job with --map "HEADER=job".`);
  if (missing.includes("runId"))
    say(`Name a column that tells the runs apart with --map "HEADER=FIELD". FIELD is runId, startedAt or period.`);
  for (const { field, header, word } of words.filter(needsMeaning)) {
    const meanings = WORD_MEANINGS[field].join(", ");
    say(
      `Say what "${word}" in the column "${header}" means with --word "${field}:${word}=MEANING". MEANING is one of: ${meanings}.`,
    );
  }
}

async function upload(
  address: ServerAddress,
  bytes: Buffer,
  query: Record<string, string | undefined>,
): Promise<ImportDetail> {
  const seen: ImportEvent = {};
  const outcome = await uploadFile(address, bytes, query, (event) => {
    showProgress(event.progress);
    Object.assign(seen, event);
  }).catch((error: Error) => error);
  showProgress();
  const { layout, remembered } = seen;
  if (remembered)
    say(
      `Using the mapping that ${remembered.by} saved for sheets with these headers. To start afresh, add --remembered replace.`,
    );
  const errors = outcome instanceof Refused ? outcome.errors : [];
  for (const { path, message } of errors) say(path ? `${path}: ${message}` : message);
  if (layout) showQuestions(layout);
  if (errors.length > 0) throw new Error("Nothing was stored.");
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

function show(result: ImportDetail, dryRun: boolean): void {
  const { accepted, duplicates, warnings, records = [], corrections, derivedRunIds, mappingChanged } = result;
  for (const { job, period, runId, status, startedAt, lastStage, external } of records)
    printLine([job, period, runId, status, startedAt, lastStage, external].map((value) => value ?? "-").join("  "));
  if (dryRun && accepted + duplicates > records.length) printLine(`and ${accepted + duplicates - records.length} more`);
  warnings.forEach(say);
  printLine(`${dryRun ? "Records to add" : "Records added"}: ${accepted}. Already stored: ${duplicates}.`);
  if (derivedRunIds > 0)
    printLine(`Rows with no run ID: ${derivedRunIds}. Each gets one from its start time or its period.`);
  if (mappingChanged && !dryRun) printLine("The mapping is saved for the next sheet with the same headers.");
  for (const { job, period, runId, changes } of corrections) {
    printLine(`A corrected row replaces a record of ${job}, period ${period}, run ${runId}:`);
    for (const { field, from, to } of changes) printLine(`  ${field}: ${from ?? "(blank)"} -> ${to ?? "(blank)"}`);
  }
}

export async function importSheet(file: string, flags: ImportFlags): Promise<void> {
  const { dryRun = false, timeZone, worksheet, encoding, remembered } = flags;
  const address = readServerAddress(process.env);
  const name = file === "-" ? undefined : basename(file);
  const query = {
    ...{ name, timeZone, worksheet, encoding, remembered, dryRun: String(dryRun) },
    mapping: flags.map && mappingOf(flags.map),
    words: flags.word && wordsOf(flags.word),
    dateOrder: flags.dateOrder && `${flags.dateOrder} first`,
  };
  const result = await upload(address, await (file === "-" ? buffer(process.stdin) : readFile(file)), query);
  show(result, dryRun);

  const { corrections, correctionCount } = result;
  if (dryRun) printLine("This was a dry run. Nothing was stored or voided.");
  if (dryRun || correctionCount === 0) return;
  if (!flags.voidReplaced)
    return printLine(
      `Replaced records that still count: ${correctionCount}. To void them, run this again with --void-replaced.`,
    );

  const server = new ServerClient(address);
  const body = { reason: `Replaced by a corrected row${name ? ` in ${name}` : ""}.` };
  for (const { recordId } of corrections) await server.callOnce("POST", `/records/${recordId}/void`, { body });
  const rest = correctionCount - corrections.length;
  printLine(`Records voided: ${corrections.length}.${rest > 0 ? ` Run this again to void the other ${rest}.` : ""}`);
}
