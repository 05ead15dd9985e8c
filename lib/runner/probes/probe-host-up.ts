import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { hostname, uptime } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { asDetail, joinPhrases, type Phrase } from "@/lib/base/statement";
import type { Finding } from "@/lib/rules/decision/findings";
import { folderName } from "@/lib/runner/config/names";
import { readLines, replaceFile } from "@/lib/runner/system/files";
import { findingSays } from "@/lib/runner/system/finding-says";

const iso = (time: number): string => new Date(time).toISOString();

export async function probeHostUp(stateDirectory: string, dueAt: string | null): Promise<Finding[]> {
  if (dueAt === null) return [];
  const [slot, boot] = [Date.parse(dueAt), thisBoot()];
  return [judgeHostUp(slot, boot, readUptimeLog(stateDirectory), boot.at > slot ? await readPowerLog() : [])];
}

/** A later boot alone proves nothing: the host may have been up at the slot, and restarted since. */
export function judgeHostUp(slot: number, boot: Boot, uptimeLog: Span[], power: PowerEvent[]): Finding {
  const say = (result: Finding["result"], detail?: Phrase): Finding => ({
    probe: "host_up",
    result,
    bootedAt: iso(boot.at),
    ...(detail && asDetail(detail)),
  });
  if (boot.at <= slot && !boot.sleptMs) return say("found");
  if (uptimeLog.some(({ from, to }) => from <= slot && slot <= to)) return say("found", findingSays("seenUp"));
  if (boot.at <= slot) {
    const minutes = Math.ceil(boot.sleptMs / 60_000);
    return say("cannot_tell", findingSays("slept", { minutes }));
  }

  const [before, after] = [power.findLast(({ at }) => at <= slot), power.find(({ at }) => at > slot)];
  if (before?.what === "shutdown" && after?.what === "reboot") {
    return say("absent", findingSays("wasOff", { from: iso(before.at), to: iso(after.at) }));
  }
  if (before?.what === "reboot" && after?.what === "shutdown") {
    return say("found", findingSays("wasOn", { from: iso(before.at), to: iso(after.at) }));
  }
  const lastSeen = uptimeLog.findLast(({ to }) => to < slot);
  const seen = lastSeen && findingSays("lastSeenUp", { time: iso(lastSeen.to) });
  return say("cannot_tell", joinPhrases([findingSays("bootedLater"), seen]));
}

export interface PowerEvent {
  what: "reboot" | "shutdown";
  at: number;
}

const POWER_EVENT = /^(reboot|shutdown) +system .*?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:?\d\d)/gm;

/** The boots and orderly shutdowns in the system's login records (wtmp), oldest first. None where it keeps none. */
export async function readPowerLog(file?: string): Promise<PowerEvent[]> {
  const args = ["-x", "--time-format", "iso", ...(file ? ["-f", file] : []), "reboot", "shutdown"];
  const env = { PATH: "/usr/bin:/bin", LC_ALL: "C" } as unknown as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)("last", args, { env, timeout: 5000 }).catch(() => ({ stdout: "" }));
  return [...stdout.matchAll(POWER_EVENT)]
    .map(([, what, time = ""]) => ({ what: what as PowerEvent["what"], at: Date.parse(time) }))
    .reverse();
}

const NOTE_EVERY_MS = 60_000;
const LONGEST_GAP_MS = 2.5 * NOTE_EVERY_MS;
const KEPT_SPANS = 200;

/** A stretch of time through which this host is known to have been up and awake. */
export interface Span {
  from: number;
  to: number;
}

interface Boot {
  at: number;
  /** How long it has been suspended since. */
  sleptMs: number;
}

function thisBoot(): Boot {
  const upMs = uptime() * 1000;
  // Uptime counts through a suspend, and the monotonic clock does not.
  const sleptMs = upMs - Number(process.hrtime.bigint() / 1_000_000n);
  return { at: Math.round(Date.now() - upMs), sleptMs: sleptMs > 5000 ? sleptMs : 0 };
}

function uptimeFile(stateDirectory: string): string {
  return path.join(stateDirectory, "sightings", `${folderName(hostname())}.jsonl`);
}

export function readUptimeLog(stateDirectory: string): Span[] {
  return readLines<Span>(uptimeFile(stateDirectory));
}

export function addUptime(spans: Span[], boot: Boot, now: number): Span[] {
  const last = spans.at(-1);
  const sameBoot = last && last.to >= boot.at;
  if (sameBoot && (!boot.sleptMs || now - last.to <= LONGEST_GAP_MS)) return spans.with(-1, { ...last, to: now });
  return [...spans, { from: boot.sleptMs ? now : boot.at, to: now }].slice(-KEPT_SPANS);
}

/** Notes each minute that the host is up, so that it can say so after a later boot. Returns what stops it. */
export function keepUptimeLog(stateDirectories: () => string[]): () => void {
  const note = (): void => {
    try {
      for (const directory of new Set(stateDirectories())) {
        const spans = addUptime(readUptimeLog(directory), thisBoot(), Date.now());
        mkdirSync(path.dirname(uptimeFile(directory)), { recursive: true });
        replaceFile(uptimeFile(directory), spans.map((span) => `${JSON.stringify(span)}\n`).join(""));
      }
    } catch {
      // Without an entry, the probe says that it cannot tell.
    }
  };
  note();
  const timer = setInterval(note, NOTE_EVERY_MS).unref();
  return () => clearInterval(timer);
}
