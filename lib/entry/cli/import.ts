import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ImportDetail, ImportProgress } from "@/lib/protocol/imports";
import { readServerAddress, Refused, ServerClient } from "@/lib/runner/server/server-client";
import { uploadFile } from "@/lib/runner/server/upload-file";
import { printLine } from "@/lib/runner/system/terminal";
import { say } from "./program";

export interface ImportFlags {
  dryRun?: boolean;
  timeZone?: string;
  map?: string[];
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

function showProgress(progress?: ImportProgress): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${progress ? `${progress.step} ${Math.floor(progress.share * 100)}%` : ""}`);
}

function show({ accepted, duplicates, warnings, records = [], corrections }: ImportDetail, dryRun: boolean): void {
  for (const { job, period, runId, status, startedAt, lastStage, external } of records)
    printLine([job, period, runId, status, startedAt, lastStage, external].map((value) => value ?? "-").join("  "));
  if (dryRun && accepted + duplicates > records.length) printLine(`and ${accepted + duplicates - records.length} more`);
  warnings.forEach(say);
  printLine(`${dryRun ? "Would add" : "Added"}: ${accepted}. Already there: ${duplicates}.`);
  for (const { job, period, runId, changes } of corrections) {
    printLine(`Corrected: ${job}, ${period}, run ${runId}`);
    for (const { field, from, to } of changes) printLine(`  ${field}: ${from ?? "(blank)"} -> ${to ?? "(blank)"}`);
  }
}

export async function importSheet(file: string, flags: ImportFlags): Promise<void> {
  const { dryRun = false, timeZone, worksheet, encoding } = flags;
  const address = readServerAddress(process.env);
  const name = file === "-" ? undefined : basename(file);
  const query = {
    ...{ name, timeZone, worksheet, encoding, dryRun: String(dryRun) },
    mapping: flags.map && mappingOf(flags.map),
    dateOrder: flags.dateOrder && `${flags.dateOrder} first`,
  };
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file));
  const result = await uploadFile(address, bytes, query, showProgress)
    .finally(showProgress)
    .catch((error: unknown) => {
      if (!(error instanceof Refused) || error.errors.length < 2) throw error;
      for (const { path, message } of error.errors) say(`${path}: ${message}`);
      throw new Error("Nothing was stored.");
    });
  show(result, dryRun);

  const { corrections, correctionCount } = result;
  if (dryRun) printLine("This was a dry run. Nothing was stored or voided.");
  if (dryRun || correctionCount === 0) return;
  if (!flags.voidReplaced)
    return printLine(
      `Earlier records that still count: ${correctionCount}. To void them, run this again with --void-replaced.`,
    );

  const server = new ServerClient(address);
  const body = { reason: `Replaced by a corrected row${name ? ` in ${name}` : ""}.` };
  for (const { recordId } of corrections) await server.callOnce("POST", `/records/${recordId}/void`, { body });
  const rest = correctionCount - corrections.length;
  printLine(`Voided: ${corrections.length}.${rest > 0 ? ` Run this again for the other ${rest}.` : ""}`);
}
