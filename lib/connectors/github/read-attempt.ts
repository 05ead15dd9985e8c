import { cutTo } from "@/lib/base/fields";
import { asReason, joinPhrases, reasonOf, type Phrase, type Statement } from "@/lib/base/statement";
import type { PolledRecord } from "@/lib/core/sources/connector";
import type { AttemptEvidence, AttemptPart } from "@/lib/protocol/attempts";
import type { StageState } from "@/lib/rules/decision/report";
import { judgeOutcome, type Meaning, type Sign } from "@/lib/rules/decision/success";
import { matchJobs } from "./match-jobs";
import type { Run, RunJob } from "./replies";
import { MOST_RERUNS, RERUN_WINDOW_MS, isPartlyDone, rerunOfAll, rerunsOf, type RerunCall } from "./reruns";
import { say } from "./say";
import {
  hasStopped,
  hasSucceeded,
  isCopy,
  isOver,
  neverBegan,
  wasSkipped,
  stageStatesOf,
  type StagedAttempt,
} from "./stage-states";
import { stagesOf, type FileJob } from "./workflow-file";

export interface AttemptRef {
  run: number;
  attempt: number;
  hasEnded: boolean;
  /** The path of each of the evidence's reruns. */
  rerunPaths: string[];
  /** The first few jobs that failed, whose logs a person may ask for. */
  failedJobs: { id: number; name: string }[];
}

export type Evidence = AttemptEvidence<AttemptRef>;

export interface Attempt {
  /** As of this attempt, but with the time at which its first was made. */
  run: Run;
  jobs: RunJob[];
  /** Those of the file at the run's commit. Null where it could not be read. */
  stages: FileJob[] | null;
  /** Why even a success would not show that the scheduled work was done. */
  doubt?: Statement;
  notes: Statement[];
}

const STEPS_AROUND = 10;
const MOST_LOGS = 3;
const MOST_NAMES = 5;
/** How long a run's list of jobs may lag behind the run. */
const LAG_MS = 5 * 60_000;
/** With these, GitHub has started no job. */
const NEVER_STARTED = ["startup_failure", "action_required"];

export const runIdOf = (run: number, attempt: number): string => `${run}.${attempt}`;

const sign = (means: Meaning, why: Statement): Sign => ({ means, reasonStatement: why });

function listed(jobs: RunJob[]): string {
  const shown = jobs.slice(0, MOST_NAMES).map(({ name }) => name);
  return [...shown, ...(jobs.length > MOST_NAMES ? ["…"] : [])].join(", ");
}

const isStoppedStep = ({ conclusion }: RunJob["steps"][number]): boolean =>
  conclusion !== "success" && conclusion !== "skipped";

function whyJobStopped({ name: job, conclusion, steps }: RunJob): Statement {
  const step = steps.find(isStoppedStep)?.name;
  if (conclusion === "failure") return step ? say("stepFailed", { job, step }) : say("jobFailed", { job });
  if (conclusion === "timed_out") return say("jobTimedOut", { job });
  return conclusion === "cancelled" ? say("jobCancelled", { job }) : say("jobEnded", { job, word: String(conclusion) });
}

function signsOf({ run, jobs, doubt }: Attempt): (Sign | false | undefined)[] {
  if (!isOver(run)) return [{ means: "running" }];
  const stopped = jobs.filter(hasStopped);
  // Legs are cancelled because another has failed.
  const first = stopped.find((job) => job.conclusion !== "cancelled") ?? stopped[0];
  const word = String(run.conclusion);
  switch (run.conclusion) {
    case "success":
      return [
        first && sign("failure", say("failureTolerated", { job: first.name })),
        !(jobs.some(hasSucceeded) && jobs.every(isOver)) && sign("unknown", say("jobsMissing")),
        doubt && sign("unknown", doubt),
        { means: "success" },
      ];
    case "failure":
    case "timed_out":
    case "cancelled":
      return [sign("failure", first ? whyJobStopped(first) : say("runEnded", { word }))];
    case "startup_failure":
      return [sign("failure", say("startupFailure"))];
    case "action_required":
      return [sign("failure", say("actionRequired"))];
    case "skipped":
      return [sign("failure", say("allSkipped"))];
    default:
      return [sign("unknown", say("runEnded", { word }))];
  }
}

/** Those around the step that failed, which show how far the job came. */
function stepsOf({ steps }: RunJob): string | undefined {
  const from = Math.max(0, steps.findIndex(isStoppedStep) - STEPS_AROUND);
  const to = from + 2 * STEPS_AROUND;
  const shown = steps
    .slice(from, to)
    .map(({ name, status, conclusion }) => `${cutTo(name, 80)} (${conclusion ?? status})`);
  return [from > 0 && "…", ...shown, to < steps.length && "…"].filter(Boolean).join(" → ") || undefined;
}

function detailOf(run: Run, job: RunJob): Phrase | undefined {
  if (isCopy(run, job)) return say("copied");
  if (neverBegan(job)) return say("neverBegan");
  return hasStopped(job) ? stepsOf(job) : undefined;
}

function partOf(run: Run, job: RunJob, stage?: string): AttemptPart {
  const { name, status, conclusion, started_at, completed_at, html_url } = job;
  const isIdle = wasSkipped(job) || neverBegan(job) || !(isOver(job) || status === "in_progress");
  const ended = hasSucceeded(job) ? "succeeded" : "failed";
  return {
    name,
    stage,
    state: conclusion ?? status,
    tone: isIdle ? "idle" : isOver(job) ? ended : "running",
    ...(!isIdle && { startedAt: started_at ?? undefined, endedAt: completed_at ?? undefined }),
    detail: detailOf(run, job),
    url: html_url ?? undefined,
  };
}

function partsOf({ run, jobs }: Attempt, staged: StagedAttempt | null): AttemptPart[] {
  if (!staged) return jobs.map((job) => partOf(run, job));
  return staged.stages.flatMap(({ name }) => staged.jobs.get(name)?.map((job) => partOf(run, job, name)) ?? []);
}

function statesOf(
  { run, jobs, stages }: Attempt,
  staged: StagedAttempt | null,
): Record<string, StageState> | undefined {
  if (staged) return stageStatesOf(staged);
  if (!stages || jobs.length > 0 || !NEVER_STARTED.includes(run.conclusion ?? "")) return undefined;
  return Object.fromEntries(stages.map(({ name }) => [name, "skipped"]));
}

function callsFor({ run, stages }: Attempt, staged: StagedAttempt | null): RerunCall[] {
  if (!stages || !isOver(run) || run.run_attempt > MOST_RERUNS || NEVER_STARTED.includes(run.conclusion ?? ""))
    return [];
  return staged ? rerunsOf(staged) : [rerunOfAll(run, stages)];
}

/** What a person has to know to answer for a stage that has several jobs. */
function partlyDoneNotes(staged: StagedAttempt | null): Statement[] {
  if (!staged || !isOver(staged.run)) return [];
  return [...staged.jobs].flatMap(([stage, jobs]) =>
    isPartlyDone(jobs)
      ? say("partlyDone", { stage, done: listed(jobs.filter(hasSucceeded)), left: listed(jobs.filter(hasStopped)) })
      : [],
  );
}

function notesOf({ run, jobs, stages, notes }: Attempt, staged: StagedAttempt | null): Phrase[] {
  const who = run.triggering_actor?.login;
  return [
    who && run.run_attempt > 1 && say("rerunBy", { who }),
    who && run.run_attempt === 1 && run.event !== "schedule" && say("startedBy", { who }),
    ...notes,
    run.status === "waiting" && say("waitsForApproval"),
    !stages && say("fileAtCommitUnread"),
    stages && !staged && jobs.length > 0 && say("jobsUnmatched"),
    run.run_attempt > MOST_RERUNS && say("noRerunsLeft", { most: MOST_RERUNS }),
  ].filter((note): note is Statement => !!note);
}

/** An attempt's record must not change once it has ended, so it goes on running while its jobs are still to be listed. */
function settled(attempt: Attempt, now: number): Attempt {
  const { run, jobs } = attempt;
  const lags = !jobs.every(isOver) || (jobs.length === 0 && ["success", "failure"].includes(run.conclusion ?? ""));
  const waits = isOver(run) && lags && now < Date.parse(run.updated_at) + LAG_MS;
  return waits ? { ...attempt, run: { ...run, status: "in_progress", conclusion: null } } : attempt;
}

/** The attempt's record, without its period. */
export function readAttempt(given: Attempt, now: number): PolledRecord & { evidence: Evidence } {
  const attempt = settled(given, now);
  const { run, jobs, stages } = attempt;
  const hasEnded = isOver(run);
  const matched = stages && matchJobs(stages, jobs, hasEnded);
  const staged = matched && { run, stages, jobs: matched };
  const calls = callsFor(attempt, staged);
  const until = new Date(Date.parse(run.created_at) + RERUN_WINDOW_MS).toISOString();
  const outcome = judgeOutcome(signsOf(attempt));
  const partlyDone = partlyDoneNotes(staged);
  const ends = jobs.flatMap((job) => (job.completed_at && !isCopy(run, job) ? job.completed_at : []));
  const failed = jobs.filter((job) => hasStopped(job) && !neverBegan(job));
  const isCancelled = (job: RunJob): number => Number(job.conclusion === "cancelled");
  return {
    runId: runIdOf(run.id, run.run_attempt),
    status: outcome.status,
    // The checklist shows the reason beside a stage's question.
    ...asReason(joinPhrases([reasonOf(outcome), ...partlyDone.slice(0, MOST_NAMES)])),
    startedAt: run.run_started_at,
    lastSeenAt: hasEnded ? (ends.sort().at(-1) ?? run.updated_at) : undefined,
    stages: stages ? stagesOf(stages) : undefined,
    stageStates: statesOf(attempt, staged),
    evidence: {
      name: `${cutTo(run.display_title, 100)} #${run.run_number}${run.run_attempt > 1 ? ` (${run.run_attempt})` : ""}`,
      url: `${run.html_url}/attempts/${run.run_attempt}`,
      parts: partsOf(attempt, staged),
      notes: [...notesOf(attempt, staged), ...partlyDone],
      partlyKept:
        staged && hasEnded ? [...staged.jobs].flatMap(([stage, all]) => (isPartlyDone(all) ? stage : [])) : [],
      reruns: calls.map((call) => ({ run: call.run, until })),
      ref: {
        run: run.id,
        attempt: run.run_attempt,
        hasEnded,
        rerunPaths: calls.map(({ path }) => path),
        failedJobs: failed
          .sort((a, b) => isCancelled(a) - isCancelled(b))
          .slice(0, MOST_LOGS)
          .map(({ id, name }) => ({ id, name })),
      },
    },
  };
}

/** For an attempt that was last seen running, and that someone has deleted. */
export function vanishedAttempt({ name, parts, ref }: Evidence): PolledRecord {
  return {
    runId: runIdOf(ref.run, ref.attempt),
    ...judgeOutcome([sign("unknown", say("runDeleted"))]),
    evidence: { name, parts, ref: { ...ref, hasEnded: true } },
  };
}
