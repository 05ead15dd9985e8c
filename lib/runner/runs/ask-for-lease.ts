import { existsSync } from "node:fs";
import { hostname } from "node:os";
import type { Phrase, Statement } from "@/lib/base/statement";
import { namesOf } from "@/lib/protocol/job-names";
import type { LeaseInput, LeaseAnswer } from "@/lib/protocol/leases";
import { isCron } from "@/lib/rules/schedule/types";
import { hostKey, retryPolicy, retryPolicyAtStart, type Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { RejectedDefinition, sendDefinition } from "@/lib/runner/config/send-definition";
import { withoutTokens, InvocationStore } from "@/lib/runner/invocations/invocation";
import { flushRuns } from "@/lib/runner/reporting/deliver";
import type { RetryPolicy } from "@/lib/runner/server/server-client";
import { forgetItemJournals } from "@/lib/runner/state/item-journal";
import { journalFile, type Refusal } from "@/lib/runner/state/journal";
import {
  keepJobNames,
  keepKnownJob,
  readKnownJob,
  rulesOf,
  withLatestPeriod,
  type KnownJob,
  type RunRules,
} from "@/lib/runner/state/known-job";
import { jobFolder } from "@/lib/runner/state/period-folder";
import { recollectPeriod } from "@/lib/runner/state/removed-periods";
import { findDeadRuns, markReported } from "@/lib/runner/state/start-traces";
import { phraseOf } from "@/lib/runner/system/cause-of";
import { pause } from "@/lib/runner/system/pause";
import { runSays } from "@/lib/runner/system/run-says";
import type { Start } from "./start";

/** The oldest may be a run that the server takes to be going on, and the newest may be of this same period. */
const RUNS_SENT_FIRST = 10;
const MOST_OWN_KEYS = 20;

export type Lease = { period: string; rules: RunRules; startBy: number } & (
  | { answer: LeaseAnswer }
  | {
      answer: null;
      outage: Phrase;
      /** Why it may not write without the server. */
      hold: Statement | null;
      /** Why it may not start at all. */
      refusal?: Refusal;
    }
);

/**
 * The server's answer to a start or, where there is none in time, the period as this host works it out. Whatever goes
 * wrong on the way is an outage. It throws only for a job that has never been defined, and whose definition is wrong.
 */
export async function askForLease(host: Host, job: HostJob, start: Start): Promise<Lease> {
  const hold = reasonToHold(job, readKnownJob(jobFolder(job)));
  const waiting = retryPolicyAtStart(host, hold !== null);
  let startBy = waiting.deadline;
  try {
    keepKnownJob(jobFolder(job), await define(host, job, waiting));
    // The rest of a backlog is sent while the job runs.
    const few = (pointers: string[]): string[] =>
      pointers.filter((_, index) => index < RUNS_SENT_FIRST || index >= pointers.length - RUNS_SENT_FIRST);
    await flushRuns(host, jobFolder(job), few, { ...waiting, deadline: (performance.now() + startBy) / 2 });

    const body = await leaseRequest(host, job, start);
    let answer = await host.server.call<LeaseAnswer>("POST", "/leases", { ...waiting, body });
    if (answer.askAgainSeconds) {
      answer = await waitForTurn(host, body, answer);
      startBy = retryPolicyAtStart(host, false).deadline;
    }
    keepServerFacts(job, body.runner, answer);
    return { period: answer.period, rules: answer.job, startBy, answer };
  } catch (error) {
    const rejected = error instanceof RejectedDefinition ? error : null;
    if (rejected && !rejected.current) throw error;
    const { offlineRules, scheduledPeriod } = await import("./offline-rules");
    const rules = rejected?.current ?? offlineRules(job);
    // Without a cron schedule each run is a period of its own.
    const period = start.period ?? scheduledPeriod(job, rules, start.at) ?? start.runId;
    keepKnownJob(jobFolder(job), withLatestPeriod(readKnownJob(jobFolder(job)), period));
    const refusal: Refusal | undefined = rejected
      ? { cause: "needs_rejected", period, message: rejected.message }
      : undefined;
    return { period, rules, startBy, answer: null, outage: phraseOf(error), hold, refusal };
  }
}

/** Asks until the server has a last word. A server that is away meanwhile is asked again, but never taken to have said yes. */
async function waitForTurn(host: Host, request: RunnerRequest, first: LeaseAnswer): Promise<LeaseAnswer> {
  const { waitSeconds } = first.job;
  // Cron would mail it.
  if (request.runner.atTerminal) host.say(`${first.refusal?.message} Waiting for up to ${waitSeconds} seconds.`);
  const deadline = performance.now() + waitSeconds * 1000;
  let answer = first;
  while (answer.askAgainSeconds) {
    await pause(answer.askAgainSeconds * 1000, host.signal);
    if (host.signal.aborted) break;
    // The period is settled by now. The server compares this time with its own clock.
    const runner = { ...request.runner, hostTime: new Date().toISOString(), deadRuns: [] };
    try {
      answer = await host.server.call("POST", "/leases", {
        ...retryPolicy(host, "needed"),
        body: { ...request, runner },
      });
    } catch {
      if (performance.now() > deadline) break;
    }
  }
  return answer;
}

function reasonToHold({ offline, definition }: HostJob, { hasOtherHosts, rules }: KnownJob): Statement | null {
  if (offline) return offline === "hold" ? runSays("holdsOffline") : null;
  if (definition.needs?.length || rules?.needs?.length) return runSays("needsAnother");
  return hasOtherHosts ? runSays("runsElsewhere") : null;
}

async function define(host: Host, job: HostJob, waiting: RetryPolicy): Promise<KnownJob> {
  const onServer = await sendDefinition(host, job, waiting).catch(async (error: unknown) => {
    if (error instanceof RejectedDefinition && error.field === "needs") {
      // It must not run on missing data. A new job is made without them, or nobody would hear that it does not run.
      const bare = { ...job, definition: { ...job.definition, needs: undefined } };
      throw new RejectedDefinition(error.message, error.current ?? (await sendDefinition(host, bare, waiting)));
    }
    if (!(error instanceof RejectedDefinition) || !error.current) throw error;
    host.say(
      `Warning: the server rejected the changed definition of ${job.name}, so the job runs with the previous one. ${error.message}`,
    );
    return error.current;
  });
  keepJobNames(job, namesOf(onServer));
  return { rules: rulesOf(onServer), sent: job.definition, unsent: undefined };
}

/** A line that also asks `date` for today may use its period for no more than a log's name. */
function usesPeriodVariable(command: string): boolean {
  return command.includes("RESUMEGATE_PERIOD") && !/\bdate\s+(-u\s+)?["']?(\+|-I)/.test(command);
}

type RunnerRequest = LeaseInput & Required<Pick<LeaseInput, "runner">>;

async function leaseRequest(host: Host, job: HostJob, start: Start): Promise<RunnerRequest> {
  const { runId, period, claim, atTerminal, emptiedOutputOf } = start;
  const { schedule } = job.definition;
  const orNone = async <Item>(read: () => Item[] | Promise<Item[]>): Promise<Item[]> =>
    Promise.resolve()
      .then(read)
      .catch(() => []);
  const runner: RunnerRequest["runner"] = {
    kind: job.wrapped ? "wrapped" : "stages",
    mentionsPeriod: usesPeriodVariable(job.wrapped?.command.join(" ") ?? ""),
    canSkip: job.wrapped?.skips ?? true,
    canWait: true,
    claim,
    hostKey: hostKey(job.stateDirectory),
    hostTime: new Date(start.at).toISOString(),
    atTerminal,
    emptiedOutputOf,
    schedule: isCron(schedule) ? { cron: schedule.cron, timeZone: schedule.timeZone } : undefined,
    deadRuns: await orNone(() => findDeadRuns(job)),
    keptRuns: await orNone(() => new InvocationStore(job).compareWith({ runId, env: withoutTokens(host.env) })),
  };
  return { job: job.name, runId, period, host: hostname(), stages: job.definition.stages, runner };
}

/** The server lists only the hosts that have asked it for a lease, and a host that was cut off then has not. */
function ranElsewhere(job: HostJob, { period, runs = [] }: LeaseAnswer): boolean {
  const isOwn = (runId: string): boolean => existsSync(journalFile(jobFolder(job), { job: job.name, period, runId }));
  if (runs.every(({ runId, status }) => status === null || status === "refused" || isOwn(runId))) return false;
  const { removed, isTooOld } = recollectPeriod(jobFolder(job), period);
  return !isTooOld && (!removed || removed[2] === "done_elsewhere" || removed[2] === "closed");
}

function keepServerFacts(job: HostJob, sent: RunnerRequest["runner"], answer: LeaseAnswer): void {
  const known = readKnownJob(jobFolder(job));
  const ownKeys = [...new Set([sent.hostKey, ...(known.ownKeys ?? [])])].slice(0, MOST_OWN_KEYS);
  const hasOtherHosts = answer.job.hosts?.some(({ key }) => !ownKeys.includes(key)) || ranElsewhere(job, answer);
  keepKnownJob(jobFolder(job), {
    ownKeys,
    hasOtherHosts,
    heldPeriods: answer.forHost?.heldPeriods,
    ...withLatestPeriod(known, answer.period),
  });
  markReported(job, sent.deadRuns);
  const settledRuns = answer.forHost?.settledRuns ?? [];
  forgetItemJournals(jobFolder(job), settledRuns);
  new InvocationStore(job).forget(settledRuns);
}
