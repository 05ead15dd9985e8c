import path from "node:path";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Stage } from "@/lib/rules/decision/stages";
import { hasWorked, lackedByServer, readPeriodJournals, type Refusal } from "@/lib/runner/state/journal";
import { readKnownJob } from "@/lib/runner/state/known-job";
import { takeLock } from "@/lib/runner/state/lock";
import { jobFolder, periodRoot, type StoredJob } from "@/lib/runner/state/period-folder";
import { recollectPeriod } from "@/lib/runner/state/removed-periods";

export interface Guard {
  refusal: Refusal | null;
  release(): void;
}

interface Start {
  period: string;
  stages: Stage[];
  /** Who has allowed it so far. A lease gives the runs that it took into account. */
  allowedBy: { runs: KnownRun[]; mayHaveForgotten(): Promise<boolean> } | "order" | "nobody";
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
    const own = takeLock(path.join(periodRoot(job, period), "lock"), period, alone ? Infinity : 0);
    if ("heldFor" in own) return { cause: "running", period, message: `${period} is already running on this host.` };
    held.push(own.release);
    const inJournal = await askJournals(job, start);
    if (inJournal) return inJournal;

    const whole = takeLock(path.join(jobFolder(job), "lock"), period, 0);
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
  const tooOld = all.some(hasWorked) ? null : await refusalAsTooOld(job, period, allowedBy);
  if (tooOld) return tooOld;
  // A lease has taken into account the runs that the server knows, and what people have decided about them.
  const journals = allowedBy === "nobody" ? all : lackedByServer(all, allowedBy.runs);
  if (journals.length === 0 && allowedBy !== "nobody") return null;
  const { judgeJournals, standingRefusal } = await import("./judge-journals");
  return (
    judgeJournals(journals, stages, period) ??
    (allowedBy === "nobody" ? standingRefusal(journals, readKnownJob(jobFolder(job)), stages, period) : null)
  );
}

/** A period that this host may have done and no longer remembers runs only on the word of a server that would know. */
async function refusalAsTooOld(
  job: StoredJob,
  period: string,
  allowedBy: Exclude<Start["allowedBy"], "order">,
): Promise<Refusal | null> {
  const { isTooOld, namesRise } = recollectPeriod(jobFolder(job), period);
  if (!isTooOld || (allowedBy !== "nobody" && !(namesRise && (await allowedBy.mayHaveForgotten())))) return null;
  const server = allowedBy === "nobody" ? "cannot be reached" : "may have lost it in a restore";
  const message = `This host no longer remembers whether it has done ${period}, and the server ${server}. A person has to decide.`;
  return { cause: "may_have_written", period, message };
}
