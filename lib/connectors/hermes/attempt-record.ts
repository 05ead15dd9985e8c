import { digest } from "@/lib/base/digest";
import { asReason, type Phrase } from "@/lib/base/statement";
import type { HermesAttempt } from "@/lib/protocol/hermes/sync-schema";
import type { AttemptEvidence, Delivery } from "@/lib/protocol/hermes/views";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { judgeOutcome, type ClaimedTimes, type Sign } from "@/lib/rules/decision/success";
import { DELIVER, RUN } from "./job-definition";

const HEARTBEAT_MS = 60_000;
const QUEUE_PATIENCE_MS = 300_000;

type Outcome = Omit<RunRecord, "job" | "runId">;

export interface Setting {
  /** Where the job sends its output now; null where that is not known. */
  deliver: string | null;
  /** It has a delivery stage. */
  delivers: boolean;
  readAt: number;
}

const hasEnded = ({ status }: HermesAttempt): boolean => status === "completed" || status === "failed";
const endOf = (attempt: HermesAttempt): number => Date.parse(attempt.finishedAt ?? attempt.claimedAt);

function claimedTimes(attempt: HermesAttempt): ClaimedTimes {
  const { scheduledAt, claimedAt } = attempt;
  return {
    dueAt: scheduledAt ? Date.parse(scheduledAt) : undefined,
    startedAt: Date.parse(claimedAt),
    endedAt: endOf(attempt),
  };
}

function deliveryOf(attempt: HermesAttempt, { deliver }: Setting): Delivery | null {
  const { status, deliveryOutcome: outcome, deliveryError, deliveryUnverified, output } = attempt;
  if (status !== "completed") return null;
  if (outcome === "failed" || deliveryError) return "failed";
  if (outcome === "not_configured") return "no_target";
  if (outcome === "queued") return "queued";
  if (deliveryUnverified) return "unconfirmed";
  if (outcome === "delivered") return "delivered";
  // A word that a later Hermes adds is not taken for a success.
  if (outcome) return outcome.startsWith("suppressed") ? "none" : "unconfirmed";
  return output?.silent || deliver === "local" ? "none" : "not_recorded";
}

const failure = (reason: Phrase): Sign => ({ means: "failure", ...asReason(reason) });
const unknown = (reason: Phrase): Sign => ({ means: "unknown", ...asReason(reason) });

function statusSign({ status, error, alive, pid }: HermesAttempt): Sign {
  if (status === "completed") return { means: "success" };
  if (status === "failed") return failure(error ?? sourceSays("hermesFailed"));
  if (status !== "claimed" && status !== "running") return unknown(error ?? sourceSays("hermesStatus", { status }));
  if (alive) return { means: "running" };
  return unknown(sourceSays("hermesProcessGone", { status, pid: pid ?? "?" }));
}

function deliverySign(attempt: HermesAttempt, delivery: Delivery | null, { readAt }: Setting): Sign | null {
  switch (delivery) {
    case "queued":
      return readAt - endOf(attempt) < QUEUE_PATIENCE_MS ? { means: "running" } : failure(sourceSays("hermesQueued"));
    case "failed":
      return failure(attempt.deliveryError ?? sourceSays("hermesDeliveryFailed"));
    case "unconfirmed":
      return attempt.deliveryUnverified
        ? failure(sourceSays("hermesNoReceipt"))
        : failure(sourceSays("hermesUnconfirmed", { outcome: String(attempt.deliveryOutcome) }));
    case "no_target":
      return failure(sourceSays("hermesNoTarget"));
    default:
      return null;
  }
}

/** How far a completed attempt came. */
function progress(status: Outcome["status"], delivery: Delivery | null, { delivers }: Setting): Outcome {
  if (status === "running") return { lastStage: RUN.name };
  if (status === "failed") {
    // A send that failed may still have arrived, or have reached some of its targets.
    const state = delivery === "no_target" ? "not_done" : "unknown";
    return { lastStage: RUN.name, failedStage: DELIVER.name, effects: [{ stage: DELIVER.name, state }] };
  }
  if (status !== "succeeded") return {};
  return delivery === "delivered"
    ? { lastStage: DELIVER.name, effects: [{ stage: DELIVER.name, state: "confirmed" }] }
    : { lastStage: (delivers ? DELIVER : RUN).name };
}

function outcomeOf(attempt: HermesAttempt, delivery: Delivery | null, setting: Setting): Outcome {
  const { output, reachedNoModel } = attempt;
  const signs = [statusSign(attempt), deliverySign(attempt, delivery, setting)];
  const { status, ...why } = judgeOutcome(signs, claimedTimes(attempt));
  if (attempt.status === "completed")
    return {
      status,
      ...progress(status, delivery, setting),
      ...why,
      ...(output && { artifact: { location: output.file } }),
    };
  if (status !== "failed") return { status, ...why };
  return {
    status,
    failedStage: RUN.name,
    ...why,
    ...(reachedNoModel && { effects: [{ stage: RUN.name, state: "not_done" }] }),
  };
}

/** What to keep of an attempt, and a record if there is news of it. Null for a reading that is older than what is known. */
export function readAttempt(
  seen: HermesAttempt,
  known: AttemptEvidence | undefined,
  setting: Setting,
): { evidence: AttemptEvidence; record: Outcome | null } | null {
  if (known && hasEnded(known) && (known.expired || !hasEnded(seen))) return null;
  // Hermes overwrites what jobs.json tells at its next run, and prunes old outputs.
  const attempt: HermesAttempt = {
    ...seen,
    ...(known?.deliveryUnverified && { deliveryUnverified: true }),
    ...(known?.reachedNoModel && { reachedNoModel: true }),
    scheduledAt: known ? known.scheduledAt : seen.scheduledAt,
    deliveryError: seen.deliveryError ?? known?.deliveryError ?? null,
    output: seen.output ?? known?.output ?? null,
  };
  const delivery = deliveryOf(attempt, setting);
  const outcome = outcomeOf(attempt, delivery, setting);
  // Without the last stage, which for the same success is another once the job has come to deliver.
  // The English reason counts, so rewording one would record every attempt that has it again.
  const said = digest(JSON.stringify({ ...outcome, lastStage: undefined, reasonStatement: undefined }));
  const live = outcome.status === "running";
  if (known?.recorded.digest === said && !(live && setting.readAt - known.recorded.at >= HEARTBEAT_MS))
    return { evidence: known.expired ? known : { ...attempt, delivery, recorded: known.recorded }, record: null };

  // The end of an `unknown` attempt is only when Hermes noticed. And the latest word wins, so each is dated after the last.
  const lastSign = hasEnded(attempt) ? endOf(attempt) : Date.parse(attempt.startedAt ?? attempt.claimedAt);
  const at = Math.max(lastSign, live ? setting.readAt : 0, (known?.recorded.at ?? 0) + 1);
  return {
    evidence: { ...attempt, delivery, recorded: { digest: said, at } },
    record: { ...outcome, startedAt: known?.claimedAt ?? attempt.claimedAt, lastSeenAt: new Date(at).toISOString() },
  };
}

export function triedToDeliver({ deliveryOutcome, deliveryError }: HermesAttempt): boolean {
  return deliveryError !== null || (deliveryOutcome !== null && !deliveryOutcome.startsWith("suppressed"));
}
