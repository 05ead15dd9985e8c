import { asReason, type Phrase } from "@/lib/base/statement";
import type { PolledRecord } from "@/lib/core/sources/connector";
import type { AttemptEvidence } from "@/lib/protocol/attempts";
import type { Stage } from "@/lib/rules/decision/stages";
import { judgeOutcome, type Meaning } from "@/lib/rules/decision/success";
import { isOpen } from "./job-attempts";
import { describeCommand, linkTo } from "./links";
import type { Origin } from "./origin";
import { isoOf, type Start } from "./pod-starts";
import { say } from "./say";
import type { Settings } from "./settings";

/** A Job can only be run as a whole, and any of its containers may write. */
export const RUN: Stage = { name: "run", kind: "save" };

/** What a Job's attempts have in common. */
export interface JobFacts {
  namespace: string;
  name: string;
  /** Its UID, unless it was never seen. */
  jobId?: string;
  origin: Origin;
  /** Kubernetes has not ended it. */
  isActive: boolean;
  /** Kubernetes' own words for why it failed. */
  failure?: string;
  isRemoved?: boolean;
}

export interface Attempt {
  job: JobFacts;
  start: Start;
}

/** The parts are beside it in the evidence, where they can expire. */
export type AttemptRef = { job: JobFacts; start: Omit<Start, "parts"> };

export const runIdOf = (stem: string, position: number): string => `${stem}/${position + 1}`;

export function storedAttempt({ ref, parts }: AttemptEvidence): Attempt {
  const { job, start } = ref as AttemptRef;
  return { job, start: { ...start, parts: parts ?? [] } };
}

const MEANINGS: Record<Start["state"], Meaning> = {
  waiting: "running",
  running: "running",
  succeeded: "success",
  failed: "failure",
  not_started: "failure",
  unknown: "unknown",
};

const willRetry = ({ job, start }: Attempt): boolean => job.isActive && start.state !== "succeeded" && !isOpen(start);

function notesOf(attempt: Attempt): Phrase[] {
  const { job, start } = attempt;
  const succeededUnseen = start.state === "succeeded" && start.inDoubt;
  const failure = job.failure && say("jobFailed", { cause: job.failure });
  return [
    job.origin.by === "hand" && say("madeByHand"),
    start.reason ?? (start.state === "waiting" && say("noPodYet")),
    succeededUnseen && say(job.isRemoved ? "succeededByCronJob" : "succeededByJob"),
    failure && failure.text !== start.reason?.text && failure,
    willRetry(attempt) && say("toStopRetries"),
  ].filter((note) => !!note) as Phrase[];
}

function evidenceOf(settings: Settings, attempt: Attempt): AttemptEvidence<AttemptRef> {
  const {
    job,
    start: { parts, ...start },
  } = attempt;
  const { podId, restart } = start;
  return {
    name: podId ? (restart > 0 ? `${podId} (${restart + 1})` : podId) : job.name,
    url: linkTo(settings, "job", job.namespace, job.name),
    command: describeCommand(job.namespace, job.name, podId),
    parts: parts.map((part) => ({ ...part, url: linkTo(settings, "pod", job.namespace, podId ?? part.name) })),
    notes: notesOf(attempt),
    willRetry: willRetry(attempt),
    ref: { job, start },
  };
}

function progressOf({ state, partlyDone }: Start): Partial<PolledRecord> {
  if (state === "succeeded") return { lastStage: RUN.name };
  if (state === "not_started") return { stageStates: { [RUN.name]: "skipped" } };
  if (state !== "failed") return {};
  // So that the gate does not take "nothing was done" for an answer, and run those parts again.
  return { failedStage: RUN.name, ...(partlyDone && { effects: [{ stage: RUN.name, state: "confirmed" }] }) };
}

/** `follows` is the Job's attempt before this one. */
export function attemptRecord(settings: Settings, attempt: Attempt, runId: string, follows?: string): PolledRecord {
  const {
    start,
    job: { origin },
  } = attempt;
  const { scheduledAt, period, orderId } = origin;
  return {
    runId,
    ...(follows ? { follows } : { scheduledAt: isoOf(scheduledAt), period, follows: origin.follows, orderId }),
    ...judgeOutcome([{ means: MEANINGS[start.state], ...asReason(start.reason) }]),
    ...progressOf(start),
    startedAt: isoOf(start.startedAt),
    lastSeenAt: isoOf(start.endedAt),
    host: start.node,
    exitCode: start.exitCode,
    stages: [RUN],
    evidence: evidenceOf(settings, attempt),
  };
}
