import { digest } from "@/lib/digest";
import type { RunRecord } from "@/lib/records/record-schema";
import { DELIVER, RUN } from "./job-definition";
import type { AttemptEvidence, Delivery, HermesAttempt } from "./views";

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

function deliveryOf(attempt: HermesAttempt, { deliver, readAt }: Setting): Delivery | null {
  const { status, deliveryOutcome: outcome, deliveryError, output } = attempt;
  if (status !== "completed") return null;
  if (outcome === "delivered") return "delivered";
  if (outcome === "failed" || deliveryError) return "failed";
  if (outcome === "not_configured") return "no_target";
  if (outcome === "queued" && readAt - endOf(attempt) < QUEUE_PATIENCE_MS) return "queued";
  // A word that a later Hermes adds is not taken for a success.
  if (outcome) return outcome.startsWith("suppressed") ? "none" : "unconfirmed";
  return output?.silent || deliver === "local" ? "none" : "not_recorded";
}

function completion(attempt: HermesAttempt, delivery: Delivery | null, { delivers }: Setting): Outcome {
  const undelivered = (state: "unknown" | "not_done", reason: string): Outcome => ({
    status: "failed",
    lastStage: RUN.name,
    failedStage: DELIVER.name,
    effects: [{ stage: DELIVER.name, state }],
    reason,
  });
  switch (delivery) {
    case "queued":
      return { status: "running", lastStage: RUN.name };
    // A send that failed may still have arrived, or have reached some of its targets.
    case "failed":
      return undelivered("unknown", attempt.deliveryError ?? "Hermes says that the delivery failed.");
    case "unconfirmed":
      return undelivered("unknown", `Hermes has not confirmed the delivery: it is "${attempt.deliveryOutcome}".`);
    case "no_target":
      return undelivered("not_done", "Hermes had no target to deliver to.");
    case "delivered":
      return { status: "succeeded", lastStage: DELIVER.name, effects: [{ stage: DELIVER.name, state: "confirmed" }] };
    default:
      return { status: "succeeded", lastStage: (delivers ? DELIVER : RUN).name };
  }
}

function outcomeOf(attempt: HermesAttempt, delivery: Delivery | null, setting: Setting): Outcome {
  const { status, error, alive, pid, output } = attempt;
  if (status === "completed")
    return { ...completion(attempt, delivery, setting), ...(output && { artifact: { location: output.file } }) };
  if (status === "failed")
    return { status: "failed", failedStage: RUN.name, reason: error ?? "Hermes says that the attempt failed." };
  if (status !== "claimed" && status !== "running")
    return { status: "unknown", reason: error ?? `Hermes gives its status as "${status}".` };
  if (alive) return { status: "running" };
  return { status: "unknown", reason: `Hermes still has it as ${status}, but its process (${pid ?? "?"}) has gone.` };
}

/** What to keep of an attempt, and a record if there is news of it. Null for a reading that is older than what is known. */
export function readAttempt(
  seen: HermesAttempt,
  known: AttemptEvidence | undefined,
  setting: Setting,
): { evidence: AttemptEvidence; record: Outcome | null } | null {
  if (known && hasEnded(known) && !hasEnded(seen)) return null;
  // Hermes overwrites the one at its next run, and prunes the other.
  const attempt = {
    ...seen,
    deliveryError: seen.deliveryError ?? known?.deliveryError ?? null,
    output: seen.output ?? known?.output ?? null,
  };
  const delivery = deliveryOf(attempt, setting);
  const outcome = outcomeOf(attempt, delivery, setting);
  // Without the last stage, which for the same success is another once the job has come to deliver.
  const said = digest(JSON.stringify({ ...outcome, lastStage: undefined }));
  const live = outcome.status === "running";
  if (known?.recorded.digest === said && !(live && setting.readAt - known.recorded.at >= HEARTBEAT_MS))
    return { evidence: { ...attempt, delivery, recorded: known.recorded }, record: null };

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
