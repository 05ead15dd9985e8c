import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { askForLease, type Lease } from "./ask-for-lease";
import { causeOf } from "./cause-of";
import { conductRun, markRunner } from "./conduct-run";
import type { Host } from "./host";
import { guardPeriod, type Guard } from "./journal/guard-period";
import { liveStage, markStart } from "./live-stages";
import type { HostJob } from "./load-config";
import { checkName } from "./names";
import { openPeriodFolder, type PeriodFolder } from "./period-folder";
import type { Refusal, RunOutcome } from "./run-outcome";
import { newRunId } from "./run-plan";
import { RunReporter, type Footing } from "./run-reporter";

/** Runs a job from its first stage, unless its period is taken. It throws only before any stage has started. */
export async function runJob(host: Host, job: HostJob, givenPeriod?: string): Promise<RunOutcome> {
  const statedPeriod = givenPeriod === undefined ? undefined : checkName("--period", givenPeriod);
  const runId = newRunId();
  const unmark = markStart(job, runId);
  try {
    return await runUnder(await askForLease(host, job, runId, statedPeriod), host, job, runId);
  } finally {
    unmark();
  }
}

async function runUnder(lease: Lease, host: Host, job: HostJob, runId: string): Promise<RunOutcome> {
  const { period, rules } = lease;
  const reporterOn = (footing: Footing): RunReporter =>
    new RunReporter(host, job, { job: job.name, period, runId }, footing);
  if (lease.now !== null && lease.refusal) return reporterOn(footingOf(job, lease)).noteRefusal(lease.refusal);

  let guard: Guard = { refusal: null, release: () => undefined };
  let folder: PeriodFolder;
  let diskFault: string | undefined;
  try {
    folder = openPeriodFolder(job, period);
    guard = await guardPeriod(job, { ...rules, period, allowedBy: lease.now === null ? "nobody" : "lease" });
  } catch (error) {
    diskFault = causeOf(error);
    host.say(`Warning: ${job.stateDirectory} cannot be used, so a resume will not find this run's work. ${diskFault}`);
    folder = openPeriodFolder({ ...job, stateDirectory: mkdtempSync(path.join(tmpdir(), "resumegate-")) }, period);
  }

  const reporter = reporterOn(footingOf(job, lease, diskFault));
  const refusal = guard.refusal ?? outlivedBy(folder, period);
  if (refusal) {
    guard.release();
    return reporter.refuse(refusal);
  }
  if (lease.now === null && job.offline === "run" && !diskFault) {
    host.say(`${lease.outage} The run goes on under this host's lock, and reports later.`);
  }
  const plan = { job, period, runId, firstStage: 0, folder, scratch: null, streams: null, silenceSeconds: rules.silenceSeconds, retry: rules.retry };
  markRunner(plan);
  return conductRun(host, plan, reporter, guard.release);
}

function footingOf(job: HostJob, lease: Lease, diskFault?: string): Footing {
  const needsServer =
    job.offline === "hold" ? "the job has offline: hold" : diskFault ? "this host's journal cannot be used" : null;
  if (lease.now !== null || !needsServer) return { allowedAt: lease.now, needsServer };
  return { allowedAt: null, needsServer, held: `${needsServer}, so this run wrote nothing. ${lease.outage}` };
}

/** A stage of an earlier run that has outlived its runner. */
function outlivedBy(folder: PeriodFolder, period: string): Refusal | null {
  const message = liveStage(folder);
  return message ? { cause: "running", period, message } : null;
}
