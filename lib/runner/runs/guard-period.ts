import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Stage } from "@/lib/rules/decision/stages";
import { lackedByServer, readPeriodJournals, type Refusal } from "@/lib/runner/state/journal";
import { readKnownJob } from "@/lib/runner/state/known-job";
import { jobFolder, periodRoot, type StoredJob } from "@/lib/runner/state/period-folder";
import { identityOf, isAlive, type Identity } from "@/lib/runner/state/process-markers";
import { bestEffort, listIfThere, readLines } from "@/lib/runner/system/files";

export interface Guard {
  refusal: Refusal | null;
  release(): void;
}

interface Start {
  period: string;
  stages: Stage[];
  /** Who has allowed it so far. A lease gives the runs that it took into account. */
  allowedBy: { runs: KnownRun[] } | "order" | "nobody";
  overlap?: "hold" | "allow";
}

/**
 * This host's own say on a start. Runs that the server has allowed take the locks too, or one that cannot reach the
 * server would not see them. It throws if the state folder cannot be read.
 */
export async function guardPeriod(job: StoredJob, start: Start): Promise<Guard> {
  const { period, allowedBy, overlap } = start;
  const alone = allowedBy === "nobody";
  const held: (() => void)[] = [];
  const release = (): void => held.splice(0).forEach((each) => each());

  async function findRefusal(): Promise<Refusal | null> {
    const own = takeLock(path.join(periodRoot(job, period), "lock"), period, alone ? "held" : "free");
    if ("heldFor" in own) return { cause: "running", period, message: `${period} is already running on this host.` };
    held.push(own.release);
    const inJournal = await askJournals(job, start);
    if (inJournal) return inJournal;

    const whole = takeLock(path.join(jobFolder(job), "lock"), period, "free");
    if ("release" in whole) held.push(whole.release);
    if ("release" in whole || !alone || overlap === "allow") return null;
    const message = `The job is still running for ${whole.heldFor} on this host.`;
    return { cause: "other_period_running", period: whole.heldFor, message };
  }

  try {
    const refusal = await findRefusal();
    if (refusal) release();
    return { refusal, release };
  } catch (error) {
    release();
    throw error;
  }
}

async function askJournals(job: StoredJob, { period, stages, allowedBy }: Start): Promise<Refusal | null> {
  if (allowedBy === "order") return null;
  const all = readPeriodJournals(job, period);
  // A lease has taken into account the runs that the server knows, and what people have decided about them.
  const journals = allowedBy === "nobody" ? all : lackedByServer(all, allowedBy.runs);
  if (journals.length === 0 && allowedBy !== "nobody") return null;
  const { judgeJournals, standingRefusal } = await import("./judge-journals");
  return (
    judgeJournals(journals, stages, period) ??
    (allowedBy === "nobody" ? standingRefusal(journals, readKnownJob(jobFolder(job)), stages, period) : null)
  );
}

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
function takeLock(folder: string, period: string, ifUnseen: "held" | "free"): Lock {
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
