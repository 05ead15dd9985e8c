import { mkdirSync } from "node:fs";
import { hostname, uptime } from "node:os";
import path from "node:path";
import { folderName } from "@/lib/runner/state/period-folder";
import { readLines, replaceFile } from "@/lib/runner/system/durable-files";

const NOTE_EVERY_MS = 60_000;
const LONGEST_GAP_MS = 2.5 * NOTE_EVERY_MS;
const KEPT_SPANS = 200;

/** A stretch of time through which this host is known to have been up and awake. */
export interface Span {
  from: number;
  to: number;
}

export interface Boot {
  at: number;
  /** How long it has been suspended since. */
  sleptMs: number;
}

export function thisBoot(): Boot {
  const upMs = uptime() * 1000;
  // Uptime counts through a suspend, and the monotonic clock does not.
  const sleptMs = upMs - Number(process.hrtime.bigint() / 1_000_000n);
  return { at: Math.round(Date.now() - upMs), sleptMs: sleptMs > 5000 ? sleptMs : 0 };
}

function fileOf(stateDirectory: string): string {
  return path.join(stateDirectory, "sightings", `${folderName(hostname())}.jsonl`);
}

export function readSightings(stateDirectory: string): Span[] {
  return readLines<Span>(fileOf(stateDirectory));
}

export function addSighting(spans: Span[], boot: Boot, now: number): Span[] {
  const last = spans.at(-1);
  const sameBoot = last && last.to >= boot.at;
  if (sameBoot && (!boot.sleptMs || now - last.to <= LONGEST_GAP_MS)) return spans.with(-1, { ...last, to: now });
  return [...spans, { from: boot.sleptMs ? now : boot.at, to: now }].slice(-KEPT_SPANS);
}

/** Notes each minute that the host is up, so that it can say so after a later boot. Returns what stops it. */
export function keepSightings(stateDirectories: () => string[]): () => void {
  const note = (): void => {
    try {
      for (const directory of new Set(stateDirectories())) {
        const spans = addSighting(readSightings(directory), thisBoot(), Date.now());
        mkdirSync(path.dirname(fileOf(directory)), { recursive: true });
        replaceFile(fileOf(directory), spans.map((span) => `${JSON.stringify(span)}\n`).join(""));
      }
    } catch {
      // Without a sighting, the probe says that it cannot tell.
    }
  };
  note();
  const timer = setInterval(note, NOTE_EVERY_MS).unref();
  return () => clearInterval(timer);
}
