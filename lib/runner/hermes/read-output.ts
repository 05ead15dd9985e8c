import { closeSync, fstatSync, lstatSync, openSync, readSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MOST_OUTPUT_LENGTH, type HermesOutput } from "@/lib/protocol/hermes/sync-schema";
import { instantsShowing, zoneNamed } from "@/lib/rules/schedule/zones";
import { ifThere } from "@/lib/runner/system/files";
import { hasEnded, type LedgerRow } from "./read-ledger";
import { isPlainId, safeText } from "./values";

/** The prompt stands before the response, and with its skills it can be long. */
const MOST_BYTES = 4 * 1024 * 1024;
const SILENCE = /^(\[SILENT\]|SILENT|NO[_ ]REPLY)$/i;

export const outputFolder = (jobId: string): string => `cron/output/${jobId}`;

/** Links are left out: one could lead to the secrets beside `cron/`. */
export function listOutputs(home: string, jobId: string): string[] {
  const folder = join(home, outputFolder(jobId));
  if (!isPlainId(jobId) || !ifThere(() => lstatSync(folder))?.isDirectory()) return [];
  const entries = ifThere(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
}

function readHead(path: string, most: number): { content: string; whole: boolean } {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.alloc(Math.min(size, most));
    const length = readSync(descriptor, buffer, 0, buffer.length, 0);
    return { content: buffer.toString("utf8", 0, length).replaceAll("\r\n", "\n"), whole: size <= most };
  } finally {
    closeSync(descriptor);
  }
}

function saysNothing(response: string): boolean {
  const lines = response.split("\n").map((line) => line.trim());
  return /^\[SILENT\]/i.test(response) || [lines[0], lines.at(-1)].some((line) => SILENCE.test(line ?? ""));
}

/** Every agent's prompt names the marker of silence, and may quote an earlier output whole. So only the end counts. */
export function readResponse(content: string): { text: string; silent: boolean } {
  const [heading = ""] = /^# .*\n+(?:\*\*.*\n?)*/.exec(content) ?? [];
  const body = content.slice(heading.length);
  if (/^\*\*Status:\*\* silent/m.test(heading)) return { text: "", silent: true };
  const title = / \(FAILED\)$/m.test(heading) ? "\n## Error\n" : "\n## Response\n";
  const at = /^\*\*Mode:\*\* no_agent/m.test(heading) ? -1 : body.lastIndexOf(title);
  const section = (at < 0 ? body.replace(/^\s*---\n/, "") : body.slice(at + title.length)).trim();
  const text = title.includes("Error") ? section.replace(/^```\n(.*)\n```$/s, "$1") : section;
  return { text, silent: saysNothing(text) || (at < 0 && text.startsWith("Script gate returned")) };
}

/** Null where Hermes has pruned it meanwhile. */
export function readOutput(home: string, file: string): HermesOutput | null {
  const head = ifThere(() => readHead(join(home, file), MOST_BYTES));
  if (!head) return null;
  const { text, silent } = readResponse(head.content);
  const cut = !head.whole || text.length > MOST_OUTPUT_LENGTH;
  return { file, text: safeText(text, MOST_OUTPUT_LENGTH) ?? "", cut, silent: silent && head.whole };
}

/** A job that has left jobs.json is still named in its output. */
export function nameInOutput(home: string, file: string): string | null {
  const content = ifThere(() => readHead(join(home, file), 1024))?.content ?? "";
  return /^# Cron Job: (.+?)(?: \(FAILED\))?$/m.exec(content)?.[1] ?? null;
}

const NAME = /^(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d)[\w.-]*\.md$/;
const toSecond = (time: number): number => Math.floor(time / 1000) * 1000;

type Reading = (wall: number, row: LedgerRow) => number[];

function match(rows: LedgerRow[], names: string[], instantsOf: Reading): Map<string, string> {
  const free = new Map(
    names.flatMap((name): [string, number][] => {
      const [, date, ...time] = NAME.exec(name) ?? [];
      return date ? [[name, Date.parse(`${date}T${time.join(":")}Z`)]] : [];
    }),
  );
  const matched = new Map<string, string>();
  const take = (row: LedgerRow, until: number): void => {
    const within = [...free].flatMap(([name, wall]) =>
      instantsOf(wall, row)
        .filter((at) => at >= toSecond(row.claimed.at) && at <= until)
        .map((at) => ({ name, at })),
    );
    const last = within.sort((a, b) => a.at - b.at).at(-1);
    if (last && free.delete(last.name)) matched.set(row.attempt.id, last.name);
  };

  const ends = rows.flatMap((row) =>
    hasEnded(row.attempt.status) && row.finished ? { row, at: row.finished.at } : [],
  );
  for (const { row, at } of ends.sort((a, b) => a.at - b.at)) take(row, at);
  // One that died while it was delivering has left a file too, but it gets only what no other can have written.
  rows.forEach((row, position) => {
    if (hasEnded(row.attempt.status) || (row.attempt.alive && !row.finished)) return;
    take(row, Math.min(row.finished?.at ?? Infinity, toSecond(rows[position + 1]?.claimed.at ?? Infinity) - 1));
  });
  return matched;
}

/**
 * Gives the output file of each of one job's attempts, by attempt ID. A file's name is what Hermes' clock showed, with
 * no offset. The attempt's own times say what the offset was, which holds even after the zone has been changed.
 */
export function matchOutputs(rows: LedgerRow[], names: string[], timeZone: string): Map<string, string> {
  const byOffset = match(rows, names, (wall, { claimed, finished }) =>
    [finished ?? claimed, claimed].map(({ offset }) => wall - offset),
  );
  if (byOffset.size > 0) return byOffset;
  const ended = rows.filter(({ attempt }) => hasEnded(attempt.status));
  return match(ended, names, (wall) => instantsShowing(zoneNamed(timeZone), wall));
}
