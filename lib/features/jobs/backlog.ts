import { namedTasks } from "@/lib/base/background";
import { findJobs } from "@/lib/core/jobs/load-jobs";
import { judgeBacklog } from "@/lib/core/periods/judge-again";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { removeHistory } from "./delete-job";

const present = (): Date => new Date();

/** The loop leaves these jobs to the requests that wait for them. Both at once would only double each hold-up. */
const awaited = new Set<number>();

export async function awaitBacklog(jobId: number, clock: () => Date): Promise<void> {
  awaited.add(jobId);
  await judgeBacklog(jobId, clock).finally(() => awaited.delete(jobId));
}

/** Holds back a person's answer until every list shows their change. A host has a run to start, and does not wait. */
export async function onceJudged<Changed extends { name: string }>(actor: Actor, changed: Changed): Promise<Changed> {
  const [job] = actor.kind === "person" ? (await findJobs([changed.name])).values() : [];
  if (job?.backlog) await awaitBacklog(job.id, present);
  return changed;
}

const LOOK_EVERY_MS = 1000;

/** Finishes the work that jobs have noted in `backlog`, whichever server began it. Gives the function that stops it. */
export function startBacklogs(): () => Promise<void> {
  const stopping = new AbortController();
  const tasks = namedTasks((kind) => `A job's backlog (${kind}) failed. It is tried again.`);
  // Side by side, so that a long deletion delays no verdict.
  const kinds = {
    judge: (id: number) => judgeBacklog(id, present, stopping.signal),
    delete: (id: number) => removeHistory(id, stopping.signal),
  };
  function look(): void {
    for (const [backlog, finish] of Object.entries(kinds)) {
      tasks.begin(backlog, async () => {
        const jobs = await read().job.findMany({ where: { backlog }, select: { id: true } });
        for (const { id } of jobs) if (!awaited.has(id)) await finish(id);
      });
    }
  }

  const timer = setInterval(look, LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await tasks.allEnded();
  };
}
