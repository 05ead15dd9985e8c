import { resumeWayOf } from "@/lib/core/jobs/job";
import { resumingOf } from "@/lib/core/sources/connector";
import { dateOfSlot } from "@/lib/rules/schedule/calendar";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import type { Period } from "./period";

/** Most commands work on "today". Whether this period's, started now, might work on another day or slot than its own. */
export function mayWorkOnAnotherDay({ job, row, runs, orders }: Period, now: Date): boolean {
  const { schedule, worksOnPeriod } = job.definition;
  const isWrapped = job.runner?.kind === "wrapped" && !job.runner.mentionsPeriod;
  if (worksOnPeriod || !(isWrapped || resumingOf(resumeWayOf(job))?.mayWorkOnToday)) return false;

  // A resume was late itself, so it does not tell which day the period is of.
  const starts = runs
    .filter(({ runId }) => !orders.some((order) => order.runId === runId))
    .flatMap(({ fold }) => fold.started?.first ?? fold.seen?.first ?? fold.refusal?.value.startedAt ?? []);
  const slot = row.slotAt?.getTime();
  const began = starts.length > 0 ? Math.min(...starts) : (slot ?? row.sortAt.getTime());
  const laterSlot = isCron(schedule)
    ? nextSlot(schedule, slot ?? began)
    : schedule && (slot ?? began) + schedule.everySeconds * 1000;
  if (laterSlot !== null && laterSlot <= now.getTime()) return true;
  const zone = isCron(schedule) ? schedule : { cron: "", timeZone: "UTC" };
  return dateOfSlot(zone, began) !== dateOfSlot(zone, now.getTime());
}
