import { readFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { MOST_TEXT_LENGTH } from "@/lib/protocol/hermes/sync-schema";
import { firstReaching, zoneNamed } from "@/lib/rules/schedule/zones";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function textOf(value: unknown): string | null {
  return typeof value === "number" || (typeof value === "string" && value.trim() !== "") ? String(value) : null;
}

/** Masked with a margin before it is cut, so that the cut cannot leave half of a secret unrecognised. */
export function safeText(value: unknown, length = MOST_TEXT_LENGTH): string | null {
  const text = textOf(value);
  return text && maskSecrets(text.slice(0, 2 * length)).slice(0, length);
}

export interface Moment {
  at: number;
  /** What Hermes' clock showed then, less UTC. */
  offset: number;
}

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(Z|[+-]\d\d:?\d\d)?$/;

/** A time without an offset is in Hermes' zone. */
export function momentOf(value: unknown, timeZone: string): Moment | null {
  const [, date, time, offset] = TIME.exec(textOf(value) ?? "") ?? [];
  const wall = Date.parse(`${date}T${time}Z`);
  if (!date || !(wall > 86_400_000 && wall < Date.UTC(9998, 0))) return null;
  const at = offset ? Date.parse(`${date}T${time}${offset}`) : firstReaching(zoneNamed(timeZone), wall);
  return Number.isNaN(at) ? null : { at, offset: wall - at };
}

export const isoOf = (moment: Moment | null): string | null => moment && new Date(moment.at).toISOString();

/** A JSON object that only adds to what the ledger says. Null where it is missing or cannot be read. */
export function readFields(file: string): Fields | null {
  try {
    const content: unknown = JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, ""));
    return isFields(content) ? content : null;
  } catch {
    return null;
  }
}

/** Only its owner can enter it. */
export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), "resumegate-hermes-"));

/** Whether a job's ID can stand as a folder's name and as a command's argument. */
export const isPlainId = (id: string): boolean => /^[\p{L}\p{N}_][\p{L}\p{N}_.:-]*$/u.test(id);
