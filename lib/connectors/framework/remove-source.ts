import { saveJobs } from "@/lib/core/jobs/load-jobs";
import { setPause } from "@/lib/core/jobs/pauses";
import { lockJobsOf, lockSource } from "@/lib/core/sources/lock-source";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import { lookAgain } from "./look-again";
import { tellRecovered } from "./tell";

/** Its jobs keep their history, and are paused: with nothing to read them, each slot would look missed. */
export async function removeSource(actor: Actor, id: string, now: Date): Promise<{ pausedJobs: number }> {
  requireRole(actor, "admin");
  return write(async (tx) => {
    const source = await lockSource(tx, id);
    const jobs = await lockJobsOf(tx, source);
    for (const job of jobs) {
      Object.assign(job, { sourceId: null, sourceWay: null, sourceStaleAt: now });
      // As a token's pause, which the source can lift if it is added again.
      const reason = `Its source, ${source.name}, was removed.`;
      await setPause(tx, job, actor, { from: now.getTime(), reason, origin: "token" }, now);
    }
    await saveJobs(tx, ...jobs);
    await lookAgain(tx, jobs, now, { history: false });
    await tellRecovered(tx, source, "removed", now);
    await tx.source.update({ where: { id }, data: { removedAt: now, sealed: null, bookmark: null } });
    await audit(tx, { actor, action: "source.removed", at: now, detail: { kind: source.kind, name: source.name } });
    announce("job", source.name);
    return { pausedJobs: jobs.length };
  });
}
