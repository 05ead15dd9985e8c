import { isDeepStrictEqual } from "node:util";
import { joinPhrases, textOf } from "@/lib/base/statement";
import type { KnownRun } from "@/lib/protocol/leases";
import { retryPolicy, type Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { checkName } from "@/lib/runner/config/names";
import { withoutTokens, InvocationStore } from "@/lib/runner/invocations/invocation";
import { flushRuns, sendAgain } from "@/lib/runner/reporting/deliver";
import type { RunOutcome } from "@/lib/runner/reporting/run-outcome";
import { RunReporter, type RunTerms } from "@/lib/runner/reporting/run-reporter";
import { mayHaveBeenRestored } from "@/lib/runner/server/ask-which-settled";
import { lackedByServer, readPeriodJournals } from "@/lib/runner/state/journal";
import { jobFolder, openPeriodFolder, periodFolder, type PeriodFolder } from "@/lib/runner/state/period-folder";
import { liveStage } from "@/lib/runner/state/process-markers";
import { traceStart } from "@/lib/runner/state/start-traces";
import { emptiedFile, type KeptStreams } from "@/lib/runner/streams/streams";
import { causeOf } from "@/lib/runner/system/cause-of";
import { bestEffort, makeScratchFolder, removeScratchFolder } from "@/lib/runner/system/files";
import { pause } from "@/lib/runner/system/pause";
import { runSays } from "@/lib/runner/system/run-says";
import { rememberKeptDays } from "@/lib/runner/tidy/kept-days";
import { tidyJob } from "@/lib/runner/tidy/tidy-job";
import { askForLease, type Lease } from "./ask-for-lease";
import { conductRun, markRunner } from "./conduct-run";
import { guardPeriod, type Guard } from "./guard-period";
import { newStart, type Start } from "./start";

/** Long enough for the command to have started. */
const CHORES_AFTER_MS = 500;

/**
 * Runs a job from its first stage, unless its period is taken, or carries out the order that waits for this start.
 * Trouble with this host's disk or with the server stops nothing. It throws only before any stage has started.
 */
export async function runJob(host: Host, job: HostJob, given: Partial<Start> = {}): Promise<RunOutcome> {
  const start = newStart(given);
  if (start.period !== undefined) start.period = checkName("--period", start.period);
  const trace = traceStart(job, start.runId);
  bestEffort(() => (start.emptiedOutputOf = runWithEmptiedOutput(job, start)));
  bestEffort(() => rememberKeptDays(host, job));
  // Again after the lease and after the run, because input may still be coming.
  let keepInvocation = invocationKeeper(host, job, start);
  const diskFault = keepInvocation();
  const scratch = makeScratchFolder();
  try {
    const lease = await askForLease(host, job, start).catch((error: unknown) => {
      new InvocationStore(job).discard(start.runId);
      keepInvocation = () => null;
      throw error;
    });
    trace.namePeriod(lease.period);
    keepInvocation();
    const { answer } = lease;
    if (answer?.order) {
      const { carryOutAsStarted } = await import("./carry-out-order");
      const claim = { ...answer.job, order: answer.order, runs: answer.runs, claim: start.claim };
      return await carryOutAsStarted(host, job, claim, start, scratch);
    }
    const finishChores = answer && startChores(host, job, start);
    const outcome = await runUnder(lease, host, job, start, { scratch, diskFault });
    if (!outcome.unreported) await finishChores?.();
    return outcome;
  } finally {
    keepInvocation();
    removeScratchFolder(scratch);
    trace.remove();
  }
}

/** The start before this one, if this one's `>` has wiped what it wrote. */
function runWithEmptiedOutput(job: HostJob, { streams }: Start): string | undefined {
  const emptied = streams && emptiedFile(streams.kept());
  const before = emptied ? new InvocationStore(job).latest() : null;
  const output = before?.streams.output;
  return output?.kind === "file" && output.path === emptied && output.sizeAfter > 0 ? before?.runId : undefined;
}

/** The function that it gives writes only what is new, and tells why the state folder did not take it. */
function invocationKeeper(host: Host, job: HostJob, { runId, at, atTerminal, streams }: Start): () => string | null {
  const fixed = { runId, startedAt: at, atTerminal, wrapping: job.wrapped ?? null, env: withoutTokens(host.env) };
  let written: KeptStreams | undefined;
  return () => {
    const kept = streams?.kept();
    if (!kept || isDeepStrictEqual(kept, written)) return null;
    try {
      new InvocationStore(job).keep({ ...fixed, umask: process.umask(), streams: kept });
      written = kept;
      return null;
    } catch (error) {
      return causeOf(error);
    }
  };
}

/**
 * While this run goes on, sends the job's other waiting runs and then tidies its folder. The function that it gives
 * waits until that is done.
 */
function startChores(host: Host, job: HostJob, { runId }: Start): () => Promise<void> {
  const runEnded = new AbortController();
  const others = (pointers: string[]): string[] => pointers.filter((name) => !name.startsWith(runId));
  // Not into the middle of the command's own output.
  const warnings: string[] = [];
  const done = pause(CHORES_AFTER_MS, runEnded.signal).then(async () => {
    const { failures } = await flushRuns(host, jobFolder(job), others);
    for (const failure of failures)
      warnings.push(`Warning: the records of some earlier runs have not been sent yet. ${failure}`);
    if (!host.signal.aborted)
      await tidyJob({ ...host, say: (line) => void warnings.push(line) }, job, () => runEnded.signal.aborted);
  });
  return async () => {
    runEnded.abort();
    await done;
    for (const warning of warnings) host.say(warning);
  };
}

async function runUnder(
  lease: Lease,
  host: Host,
  job: HostJob,
  start: Start,
  { scratch, diskFault }: { scratch: string | null; diskFault: string | null },
): Promise<RunOutcome> {
  const { period, rules, answer } = lease;
  const { runId, streams } = start;
  const reporter = new RunReporter(host, job, { job: job.name, period, runId }, runTermsOf(job, lease));
  const refused = lease.answer ? lease.answer.refusal : lease.refusal;
  const guard = refused ? null : await askHost(host, job, lease, start);
  const refusal = refused ?? guard?.refusal;
  if (refusal && answer) await resendMissingRuns(host, job, lease.period, answer.runs);
  if (answer?.refusal) return reporter.noteRefusal(answer.refusal);
  if (refusal) {
    const by = start.atTerminal ? "terminal" : start.period ? "name" : undefined;
    return reporter.refuse(refusal, { by, emptiedOutputOf: start.emptiedOutputOf });
  }

  const folder = openFolder(host, job, period, scratch, diskFault);
  if (!answer && !lease.hold)
    host.say(`${textOf(lease.outage)} The job runs anyway, and its records will be sent later.`);
  const { silenceSeconds, retry } = rules;
  const plan = { job, period, runId, reused: [], folder, scratch, streams, silenceSeconds, retry };
  markRunner(plan);
  return conductRun(host, plan, reporter, () => guard?.release());
}

/** What this host's own locks, journals and processes say. A state folder that cannot be read says nothing. */
async function askHost(
  host: Host,
  job: HostJob,
  { period, rules, answer, startBy }: Lease,
  start: Start,
): Promise<Guard> {
  let guard: Guard = { refusal: null, release: () => undefined };
  // After a restore, the server itself holds back the scheduled times that it may have forgotten.
  const mayHaveForgotten = async (): Promise<boolean> =>
    start.period !== undefined &&
    mayHaveBeenRestored(host.server, job.name, { ...retryPolicy(host, "brief"), deadline: startBy });
  try {
    const allowedBy = answer ? { runs: answer.runs ?? [], mayHaveForgotten } : "nobody";
    guard = await guardPeriod(job, { ...rules, period, allowedBy });
    // A stage of an earlier run may have outlived its runner.
    const message = guard.refusal ? null : liveStage(periodFolder(job, period));
    if (!message) return guard;
    guard.release();
    return { ...guard, refusal: { cause: "running", period, message } };
  } catch (error) {
    host.say(`Warning: this host's journal cannot be read, so the job runs without it. ${causeOf(error)}`);
    return guard;
  }
}

/** After a restore the server may have forgotten the very runs for which the period cannot be started. */
async function resendMissingRuns(host: Host, job: HostJob, period: string, known: KnownRun[] = []): Promise<void> {
  try {
    await sendAgain(host, jobFolder(job), lackedByServer(readPeriodJournals(job, period), known));
  } catch (error) {
    host.say(`Warning: this host has runs of ${period} that the server has not accepted. ${causeOf(error)}`);
  }
}

function openFolder(
  host: Host,
  job: HostJob,
  period: string,
  scratch: string | null,
  diskFault: string | null,
): PeriodFolder {
  let fault = diskFault;
  try {
    if (!fault) return openPeriodFolder(job, period);
  } catch (error) {
    fault = causeOf(error);
  }
  host.say(`Warning: ${job.stateDirectory} cannot be used, so a resume will not find this run's work. ${fault}`);
  const elsewhere = { ...job, stateDirectory: scratch ?? job.stateDirectory };
  bestEffort(() => openPeriodFolder(elsewhere, period));
  return periodFolder(elsewhere, period);
}

function runTermsOf(job: HostJob, lease: Lease): RunTerms {
  const { startBy } = lease;
  const needsServer = job.offline === "hold" ? runSays("holdsOffline") : null;
  if (lease.answer || !lease.hold) return { allowedAt: lease.answer?.now ?? null, needsServer, startBy };
  return { allowedAt: null, needsServer, held: joinPhrases([lease.hold, runSays("wroteNothing"), lease.outage]) };
}
