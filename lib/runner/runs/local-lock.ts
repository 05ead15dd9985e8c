import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { identityOf, isAlive, type Identity } from "@/lib/runner/state/live-stages";
import { bestEffort, listIfThere, readLines } from "@/lib/runner/system/durable-files";

// The lock is the file with the highest number. A dead holder's is never removed or overwritten, which two could do at
// once: it is outbid, and only one can make the next number.

interface Holder extends Identity {
  period: string;
}

export type Lock = { release(): void } | { heldFor: string };

/**
 * `ifUnseen` is for a holder on another host or in another container, whose life this host cannot see. On a disk that
 * takes no more, a live holder still counts, and a start that finds none goes ahead without the lock.
 */
export function takeLock(folder: string, period: string, ifUnseen: "held" | "free"): Lock {
  const fileOf = (number: number): string => path.join(folder, String(number));
  const numbers = (): number[] => listIfThere(folder).map(Number).filter(Number.isInteger);
  const draft = path.join(folder, `${randomUUID()}.draft`);
  const hasDraft = bestEffort(() => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, JSON.stringify({ period, ...identityOf(process.pid) } satisfies Holder));
  });
  try {
    for (;;) {
      const highest = Math.max(0, ...numbers());
      const [holder] = readLines<Holder>(fileOf(highest));
      if (holder && (isAlive(holder) ?? ifUnseen === "held")) return { heldFor: holder.period };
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
