import { hostname } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { asReason, shorten } from "@/lib/base/statement";
import { namesOf } from "@/lib/protocol/job-names";
import type { JobView } from "@/lib/protocol/jobs";
import type { KnownRun } from "@/lib/protocol/leases";
import type { OrderView } from "@/lib/protocol/orders";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { readJob } from "@/lib/runner/config/send-definition";
import { asStarted, ownInvocation, type AsStarted, type Repairs } from "@/lib/runner/invocations/as-started";
import { flushJobs, sendAgain } from "@/lib/runner/reporting/deliver";
import type { RunOutcome } from "@/lib/runner/reporting/run-outcome";
import { RunReporter, type RunTerms } from "@/lib/runner/reporting/run-reporter";
import { newRunId, type RunPlan } from "@/lib/runner/stages/run-plan";
import { Declined } from "@/lib/runner/state/declined";
import { lackedByServer, readPeriodJournals } from "@/lib/runner/state/journal";
import { keepHeldPeriod } from "@/lib/runner/state/known-job";
import { readNoWork } from "@/lib/runner/state/no-work";
import { jobFolder, openPeriodFolder } from "@/lib/runner/state/period-folder";
import { traceStart, type StartTrace } from "@/lib/runner/state/start-traces";
import { reopenStreams, streamsObstacle, type Reuse } from "@/lib/runner/streams/reopen-streams";
import { StatedError, causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import { makeScratchFolder, removeScratchFolder } from "@/lib/runner/system/files";
import { runSays } from "@/lib/runner/system/run-says";
import { tidyJob } from "@/lib/runner/tidy/tidy-job";
import { conductRun, markRunner } from "./conduct-run";
import { findJobByNames } from "./find-job";
import { guardPeriod } from "./guard-period";
import { requireFolders, requireNothingRepeated, reusedStages } from "./resume-checks";
import { newClaim, type Start } from "./start";

export interface Claim extends Pick<JobView, "silenceSeconds" | "retry" | "stages"> {
  order: OrderView;
  /** The order's, unless given. */
  jobNames?: string[];
  /** The period's runs, as the server knows them. */
  runs: KnownRun[];
  /** The secret that only the claimant has. */
  claim: string;
}

interface ResumeOptions extends Repairs {
  configFile?: string;
  /** Called with what is about to run, once nothing on this host speaks against it. */
  onReady?(started: AsStarted, reused: string[]): void;
}

/** Where a resume gets its command and surroundings from. `find` throws if the order is to be declined. */
interface Source extends Pick<RunPlan, "runId" | "scratch">, Pick<ResumeOptions, "onReady"> {
  find(): AsStarted | Promise<AsStarted>;
  /** The input and output of a start that carries out the order itself. */
  ownStreams?: RunPlan["streams"];
}

export function readOrder(host: Host, id: string): Promise<OrderView> {
  return host.server.call("GET", orderPath(id), { giveUp: host.signal });
}

/** Of all who ask, the server gives an order to one. The others get a 409. */
export async function claimOrder(host: Host, order: OrderView, agent: string): Promise<Claim> {
  // Read first: from the claim on, time is counted against the claimant.
  const job = await readJob(host, order.job);
  // The secret is ours, so the server knows us again if its first answer is lost.
  const options = { body: { agent, claim: newClaim() }, giveUp: host.signal };
  const claimed = await host.server.call<Pick<Claim, "order" | "claim" | "runs">>(
    "POST",
    `${orderPath(order.id)}/claim`,
    options,
  );
  const { silenceSeconds, retry, stages } = job;
  return { ...claimed, jobNames: namesOf(job), silenceSeconds, retry, stages };
}

/** Runs a claimed order as its period was started on this host. It throws only before any stage has started. */
export async function carryOutOrder(host: Host, claimed: Claim, options: ResumeOptions): Promise<RunOutcome> {
  const { order, runs } = claimed;
  const [runId, scratch] = [newRunId(), makeScratchFolder()];
  let trace: StartTrace | undefined;
  const find = async (): Promise<AsStarted> => {
    const job = findJobByNames(options.configFile, claimed.jobNames ?? [order.job]);
    trace = traceStart(job, runId);
    trace.namePeriod(order.period);
    try {
      return asStarted(host, job, order.period, runs, { ...options, latestEnv: options.latestEnv || order.latestEnv });
    } catch (error) {
      // The person is about to do the work by hand, and must first hear of any run that the server has lost.
      await requireAllSent(host, job, claimed).catch(() => undefined);
      throw error;
    }
  };
  try {
    return await carryOut(host, claimed, { find, runId, scratch, onReady: options.onReady });
  } finally {
    removeScratchFolder(scratch);
    trace?.remove();
  }
}

/** Runs a claimed order with the command that has just been started, as in a container with no memory of the job. */
export function carryOutAsStarted(
  host: Host,
  job: HostJob,
  claimed: Claim,
  { runId, streams }: Start,
  scratch: string | null,
): Promise<RunOutcome> {
  const find = (): AsStarted => {
    const own = ownInvocation(job, claimed.order.period, claimed.runs);
    if (!own || isDeepStrictEqual(own.wrapping?.command, job.wrapped?.command))
      return { job, env: host.env, changed: [] };
    throw new Declined(
      { code: "other_arguments" },
      "The command was started with other arguments than this period's own, so it might do other work. " +
        "Request the resume again, and carry it out with resumegate resume.",
    );
  };
  return carryOut(host, claimed, { find, runId, scratch, ownStreams: streams });
}

async function carryOut(host: Host, claimed: Claim, source: Source): Promise<RunOutcome> {
  const { order, claim, silenceSeconds, retry } = claimed;
  const { period } = order;
  const { runId, scratch } = source;
  const post = (verb: string, body: object): Promise<OrderView> =>
    host.server.call("POST", `${orderPath(order.id)}/${verb}`, { body: { claim, ...body }, giveUp: host.signal });

  let started: AsStarted;
  let plan: RunPlan;
  let release = (): void => undefined;
  try {
    if (host.signal.aborted) throw new StatedError(runSays("runnerStopping"));
    started = await source.find();
    const { job, env, umask } = started;
    keepHeldPeriod(jobFolder(job), period, "resuming");
    const reused = reusedStages(job, order, claimed.stages, claimed.runs);
    const guard = await guardPeriod(job, { period, stages: order.stages, allowedBy: "order" });
    if (guard.refusal) throw new Declined({ code: "still_running" }, guard.refusal.message);
    release = guard.release;
    await requireAllSent(host, job, claimed);
    requireFolders(job, order, reused, claimed.runs);
    const obstacle = started.streams && streamsObstacle(started.streams, reuseOf(job, order, reused));
    if (obstacle) throw new Declined(obstacle.decline, obstacle.message);
    await requireNothingRepeated({ ...host, env }, job, order, reused);

    const folder = openPeriodFolder(job, period);
    const streams = source.ownStreams ?? null;
    plan = {
      job,
      period,
      runId,
      orderId: order.id,
      reused,
      noWork: readNoWork(folder, claimed.runs),
      repeatStages: order.repeatStages,
      continuedStages: order.continuedStages,
      folder,
      scratch,
      streams,
      umask,
      silenceSeconds,
      retry,
    };
    source.onReady?.(started, reused);
  } catch (error) {
    release();
    await post("decline", {
      ...asReason(shorten(phraseOf(error), 2000)),
      decline: error instanceof Declined ? error.decline : undefined,
    }).catch((why: unknown) => {
      throw notStarted(order, why);
    });
    throw new Error(`Resume request ${order.id} was declined, and nothing was run. ${causeOf(error)}`, {
      cause: error,
    });
  }

  const { job, reused } = plan;
  markRunner(plan);
  // The server checks once more that the facts are those that the person saw. Only its yes allows running.
  const { startedAt } = await post("start", { runId, host: hostname(), stages: job.definition.stages }).catch(
    (error: unknown) => {
      markRunner(plan, true);
      release();
      throw notStarted(order, error);
    },
  );
  const terms: RunTerms = {
    allowedAt: startedAt ?? new Date().toISOString(),
    needsServer: runSays("resumeNeedsServer"),
  };
  try {
    // Only now, because opening an output file may empty it.
    if (started.streams) plan.streams = reopenStreams(started.streams, reuseOf(job, order, reused));
  } catch (error) {
    terms.held = runSays("streamsUnopened", { code: (error as NodeJS.ErrnoException).code ?? "?" });
  }
  const reporter = new RunReporter(host, job, { job: job.name, period, runId, orderId: order.id }, terms);
  const outcome = await conductRun({ ...host, env: started.env }, plan, reporter, release);
  // Some jobs are only ever run by plans.
  if (!outcome.unreported && !host.signal.aborted) await tidyJob(host, job, () => true);
  return outcome;
}

function notStarted({ id }: OrderView, cause: unknown): Error {
  return new Error(`Resume request ${id} was not started, and nothing was run. ${causeOf(cause)}`, { cause });
}

function reuseOf({ wrapped }: HostJob, { continuedStages }: OrderView, reused: string[]): Reuse {
  // Another command's input may hold more than IDs, such as the next period's amounts.
  const isEach = wrapped?.command.some((word, at, words) => /resumegate[\w.]*$/.test(word) && words[at + 1] === "each");
  return {
    reusesStages: reused.length > 0 && wrapped?.skips !== false,
    inputIsList: isEach && continuedStages.length > 0,
  };
}

/** A record that the person has not seen makes the server cancel the order. */
async function requireAllSent(host: Host, job: HostJob, { order, runs }: Claim): Promise<void> {
  await flushJobs(host, jobFolder(job));
  await sendAgain(host, jobFolder(job), lackedByServer(readPeriodJournals(job, order.period), runs)).catch(
    (error: unknown) => {
      throw new StatedError(runSays("recordsUnsent", { why: phraseOf(error) }));
    },
  );
}

function orderPath(id: string): string {
  return `/orders/${encodeURIComponent(id)}`;
}
