import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bestEffort, ifThere, listIfThere, readLines } from "@/lib/runner/system/files";
import { identityOf, isAlive, type Identity } from "./process-markers";

// The lock is the file with the highest number. A dead holder's is never removed or overwritten, which two could do at
// once: it is outbid, and only one can make the next number.

interface Holder extends Identity {
  period: string;
}

export type Lock = { release(): void } | { heldFor: string };

const MOST_TRIES = 3;

/**
 * A holder on another host or in another container, whose life this host cannot see, counts for `unseenHoldsMs`. On a
 * disk that takes no more, a live holder still counts, and a start that finds none goes ahead without the lock.
 */
export function takeLock(folder: string, period: string, unseenHoldsMs: number): Lock {
  for (let tries = 1; ; tries++) {
    try {
      return bid(folder, period, unseenHoldsMs, tries < MOST_TRIES);
    } catch (error) {
      // A settled period's folder is taken away with the lock in it.
      if (!isGone(error) || tries === MOST_TRIES) throw error;
    }
  }
}

const isGone = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "ENOENT";

function bid(folder: string, period: string, unseenHoldsMs: number, mayTryAgain: boolean): Lock {
  const fileOf = (number: number): string => path.join(folder, String(number));
  const numbers = (): number[] => listIfThere(folder).map(Number).filter(Number.isInteger);
  const isRecent = (file: string): boolean =>
    Math.abs(Date.now() - (ifThere(() => statSync(file).mtimeMs) ?? 0)) < unseenHoldsMs;
  const draft = path.join(folder, `${randomUUID()}.draft`);
  let hasDraft = true;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, JSON.stringify({ period, ...identityOf(process.pid) } satisfies Holder));
  } catch (error) {
    if (isGone(error) && mayTryAgain) throw error;
    hasDraft = false;
  }
  try {
    for (;;) {
      const highest = Math.max(0, ...numbers());
      const [holder] = readLines<Holder>(fileOf(highest));
      if (holder && (isAlive(holder) ?? isRecent(fileOf(highest)))) return { heldFor: holder.period };
      if (!hasDraft) return { release: () => undefined };

      const own = highest + 1;
      // A slow start can win a number that has been used and cleared away since.
      if (!linkIfFree(draft, fileOf(own)) || numbers().some((number) => number > own)) continue;
      for (const old of numbers().filter((number) => number < own)) rmSync(fileOf(old), { force: true });
      return { release: () => void bestEffort(() => truncateSync(fileOf(own))) };
    }
  } finally {
    bestEffort(() => rmSync(draft, { force: true }));
  }
}

function linkIfFree(existing: string, file: string): boolean {
  try {
    linkSync(existing, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
