import { mustGet } from "@/lib/base/collections";
import type { Job, Pause } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import { SLACK_SECONDS, slotAt, type Pairing } from "@/lib/core/records/ping-pairing";
import type { Tx } from "@/lib/platform/database/driver";
import { updateRows } from "@/lib/platform/database/sql";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import { trueTime, type Step } from "./step";

type Redate = (time: number) => number;

function pausesOf({ pauses }: Job, redate: Redate, now: Date): Pause[] {
  return pauses.map((pause) => {
    const endedEarly = pause === pauses.at(-1) && pause.to === pause.until && pause.to > now.getTime();
    return { ...pause, from: redate(pause.from), to: pause.to === null || endedEarly ? null : redate(pause.to) };
  });
}

/** The next start after `now`, unless the watcher has earlier ones still to pass. */
function nextLookOf({ definition: { schedule, since }, nextLookAt }: Job, now: Date): Date | null {
  if (!schedule || (nextLookAt && nextLookAt <= now)) return nextLookAt;
  if (!isCron(schedule)) return now;
  const slot = nextSlot(schedule, Math.max(now.getTime(), Date.parse(since) - 1));
  return slot === null ? null : new Date(slot);
}

function pullBackJob(job: Job, redate: Redate, now: Date): void {
  const { definition, createdAt, agentSeenAt } = job;
  // A `since` after the job was made is a person's own choice.
  const since = Date.parse(definition.since);
  if (since <= createdAt.getTime() && redate(since) !== since) definition.since = new Date(redate(since)).toISOString();
  job.createdAt = new Date(redate(createdAt.getTime()));
  job.agentSeenAt = agentSeenAt && new Date(redate(agentSeenAt.getTime()));
  job.pauses = pausesOf(job, redate, now);
  job.formerSchedules = job.formerSchedules.map((each) => ({ ...each, from: redate(each.from), to: redate(each.to) }));
  // Such a host's clock was measured against the wrong one.
  job.hosts = job.hosts.map((host) => {
    const seenAt = new Date(redate(Date.parse(host.seenAt))).toISOString();
    return seenAt === host.seenAt ? host : { ...host, seenAt, clockAheadSeconds: null };
  });
  job.nextLookAt = nextLookOf(job, now);
}

/** A ping that is dated ahead would pass for the start of each later end, or make each later end its own repeat. */
function pairingOf({ definition }: Job, { open, last, ...rest }: Pairing, redate: Redate): Pairing {
  const slotOf = (slot: number | null, time: number): number | null =>
    slot === null || redate(time) === time ? slot : slotAt(definition, redate(time), SLACK_SECONDS);
  return {
    ...rest,
    open: open.map((run) => ({
      ...run,
      beganAt: redate(run.beganAt),
      heardAt: redate(run.heardAt),
      slot: slotOf(run.slot, run.beganAt),
    })),
    last: last && { ...last, at: redate(last.at), slot: slotOf(last.slot, last.at) },
  };
}

/** The jobs must be locked. */
export async function pullBackJobs(tx: Tx, jobs: Job[], step: Step, now: Date): Promise<void> {
  const redate: Redate = (time) => trueTime(time, step, now);
  for (const job of jobs) pullBackJob(job, redate, now);
  await saveJobs(tx, ...jobs);

  const byId = new Map(jobs.map((job) => [job.id, job]));
  const checks = await tx.pingCheck.findMany({ where: { id: { in: [...byId.keys()] } } });
  const pairings = checks.map(({ id, pairing }) => ({
    id,
    pairing: JSON.stringify(pairingOf(mustGet(byId, id), JSON.parse(pairing) as Pairing, redate)),
  }));
  await updateRows(tx, "PingCheck", pairings);
}
