import { closeSync, fstatSync, lstatSync, openSync, readSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MOST_OUTPUT_LENGTH, type HermesOutput } from "@/lib/protocol/hermes/views";
import { ifThere } from "@/lib/runner/system/durable-files";
import { isPlainId } from "./files";
import { safeText } from "./values";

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
