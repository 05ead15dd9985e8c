import { createHash } from "node:crypto";
import { createReadStream, statSync, type Stats } from "node:fs";
import path from "node:path";
import type { Artifact, EffectState } from "@/lib/rules/decision/report";
import { artifact, effect, input, note, stage } from "@/lib/runner/client/report";
import { checkName } from "@/lib/runner/config/names";

const SKIP = 3;
const LONGEST_TEXT = 2000;

export interface InputFlags {
  rows?: string;
  modifiedAt?: string;
  emptyConfirmed?: boolean;
}

export type ArtifactFlags = Omit<Artifact, "location" | "bytes"> & { bytes?: string };

export async function sayStage(name: string): Promise<number> {
  return (await stage(name.trim())) ? 0 : SKIP;
}

export function sayInput(id: string | undefined, flags: InputFlags): void {
  if (id === undefined && Object.keys(flags).length === 0) throw new Error("Give the input's name, --rows, or both.");
  const file = id === undefined ? null : fileAt(checkName("The input's name", id, LONGEST_TEXT));
  input({
    id: file?.path ?? id,
    modifiedAt: flags.modifiedAt === undefined ? file?.stats.mtime.toISOString() : readTime(flags.modifiedAt),
    rows: flags.rows === undefined ? undefined : readCount("--rows", flags.rows),
    emptyConfirmed: flags.emptyConfirmed,
  });
}

export async function sayArtifact(location: string, { check, period, sha256, bytes }: ArtifactFlags): Promise<void> {
  if (sha256 !== undefined && !/^[0-9a-f]{64}$/i.test(sha256)) throw new Error("--sha256: Give 64 hexadecimal digits.");
  const file = fileAt(checkName("The artifact's location", location, LONGEST_TEXT));
  const isWorthHashing = file?.stats.isFile() && process.env.RESUMEGATE_REPORT_FILE;
  artifact({
    location: file?.path ?? location,
    period: period === undefined ? undefined : checkName("--period", period),
    check,
    bytes: bytes === undefined ? undefined : readCount("--bytes", bytes),
    sha256: sha256 ?? (isWorthHashing ? await hashOf(location) : undefined),
  });
}

export function sayEffect(state: EffectState, { key, ref }: { key?: string; ref?: string }): void {
  effect(state, {
    key: key === undefined ? undefined : checkName("--key", key),
    // An empty reply from the destination must not cost the state.
    ref: ref?.trim() ? checkName("--ref", ref, LONGEST_TEXT) : undefined,
  });
}

export function sayNote(text: string): void {
  if (text.trim()) note(text.slice(0, LONGEST_TEXT));
}

/** The full path, since the script may have changed its folder and a probe starts from the job's. */
function fileAt(location: string): { path: string; stats: Stats } | null {
  try {
    return { path: path.resolve(location), stats: statSync(location) };
  } catch {
    return null;
  }
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest("hex");
}

/** `wc -l` pads its number on some systems. */
function readCount(flag: string, text: string): number {
  if (!/^\s*\d{1,15}\s*$/.test(text)) throw new Error(`${flag}: Give a whole number, not "${text}".`);
  return Number(text);
}

function readTime(text: string): string {
  if (/^\d{4}-\d\d-\d\d[T ].+(Z|[+-]\d\d:?\d\d)$/.test(text) && !Number.isNaN(Date.parse(text))) {
    return new Date(text).toISOString();
  }
  throw new Error("--modified-at: Give a time with its offset, such as 2026-10-02T09:00:00+09:00.");
}
