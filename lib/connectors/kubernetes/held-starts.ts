// Why Kubernetes has not started a scheduled time. It keeps no word of that, so the last cause is kept in the cursor.
import type { Statement } from "@/lib/base/statement";
import type { Schedule } from "@/lib/rules/schedule/types";
import type { HeldStart, Seen } from "./cursor";
import type { CronJob } from "./replies";
import { say } from "./say";
import { unmetStart } from "./schedule";

/** The controller needs a moment for each start. */
const USUAL_DELAY_MS = 20_000;
/** After a longer gap between readings, the time that was held may have been started after all. */
const LONGEST_GAP_MS = 120_000;
const EXPLAINED_FOR_MS = 86_400_000;

export interface HeldStarts extends Pick<Seen, "held" | "skipped"> {
  /** Kubernetes is going to start it by itself. */
  isOwed: boolean;
  /** The time that it would start as soon as it can. A suspended CronJob may stay so for good. */
  owesFrom?: string;
  notStarting?: Statement;
  warnings: Statement[];
}

function causeOf({ spec, status }: CronJob, isGivenUp: boolean): Statement | undefined {
  const [running] = status.active;
  if (spec.suspend) return say("suspended");
  if (running && spec.concurrencyPolicy === "Forbid") return say("forbidden", { job: running.name });
  return isGivenUp ? say("deadlinePassed", { seconds: spec.startingDeadlineSeconds ?? 0 }) : undefined;
}

function lastSkipped(
  { status }: CronJob,
  held: HeldStart | undefined,
  seen: Seen | undefined,
  now: number,
): HeldStart | undefined {
  const [before, started] = [seen?.held, status.lastScheduleTime ?? 0];
  const isPassedOver =
    before &&
    (started < before.at
      ? (held?.at ?? 0) > before.at
      : started > before.at && now - (seen?.readAt ?? 0) < LONGEST_GAP_MS);
  const skipped = isPassedOver ? before : seen?.skipped;
  return skipped && now - skipped.at < EXPLAINED_FOR_MS ? skipped : undefined;
}

export function heldStarts(
  cronJob: CronJob,
  schedule: Schedule | null,
  seen: Seen | undefined,
  now: number,
): HeldStarts {
  const unmet = unmetStart(cronJob, schedule, now - USUAL_DELAY_MS);
  const isOwed = !!unmet && !unmet.isGivenUp;
  // What held it first stays the cause, also once the deadline has passed.
  const cause = unmet && (seen?.held?.at === unmet.at && !isOwed ? seen.held.cause : causeOf(cronJob, !isOwed));
  const held = unmet && cause ? { at: unmet.at, cause } : undefined;
  const skipped = lastSkipped(cronJob, held, seen, now);
  const warnings = [
    isOwed && say("startOwed"),
    !!skipped &&
      !held &&
      say("skipped", {
        time: `${new Date(skipped.at).toISOString().slice(0, 16).replace("T", " ")} UTC`,
        cause: skipped.cause,
      }),
  ].filter((warning) => warning !== false);
  const notStarting = cronJob.spec.suspend
    ? say("suspended")
    : (held?.cause ?? (isOwed ? say("notCreated") : undefined));
  const owesFrom = isOwed && !cronJob.spec.suspend ? new Date(unmet.at).toISOString() : undefined;
  return { held, skipped, isOwed, owesFrom, notStarting, warnings };
}
