import { groupBy, mustGet } from "@/lib/base/collections";
import { pacer } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { verdictOf } from "@/lib/core/periods/period";
import { slotsOf, spanOf, spansBetween, timeAt } from "@/lib/core/periods/spans";
import type { TimelineJob, TimelinePeriod } from "@/lib/protocol/timeline";
import { isStopped } from "@/lib/rules/decision/types";
import type { Window } from "./find-periods";

/** In one job's own timeline, a span is drawn in this many parts, and a part opens as single periods. */
const PARTS = 16;
const MOST_SINGLES = 100;

const iso = (at: number): string => new Date(at).toISOString();

type Marks = Pick<TimelineJob, "periods" | "merged">;

/** By job ID, the times of its spans that lie in the window. */
export async function spansInWindow(jobs: Map<number, Job>, window: Window): Promise<Map<number, Marks>> {
  const [from, to] = [window.from.getTime(), window.to.getTime()];
  const marks = new Map([...jobs.keys()].map((id): [number, Marks] => [id, { periods: [], merged: [] }]));
  const pace = pacer();
  for (const row of await spansBetween([...jobs.keys()], from, to - 1)) {
    const span = spanOf(row);
    if (!span) continue;
    const [verdict, { periods, merged }] = [verdictOf(row), mustGet(marks, row.jobId)];
    if (jobs.size > 1 && from <= span.from && span.to < to) {
      merged.push({ ...verdict, from: iso(span.from), to: iso(span.to), count: span.count });
      continue;
    }
    const slots = slotsOf(span, to - 1).filter((slot) => slot >= from);
    if (slots.length === 1 || (jobs.size === 1 && slots.length <= MOST_SINGLES)) {
      const graceMs = mustGet(jobs, row.jobId).definition.graceSeconds * 1000;
      const single = (slot: number): TimelinePeriod => ({
        ...{ period: timeAt(span, slot).name, ...verdict, dueAt: iso(slot), runs: [] },
        ...(isStopped(verdict.state) && { stops: [{ ...verdict, at: iso(slot + graceMs), stage: null }] }),
      });
      periods.push(...slots.map(single));
    } else {
      const partMs = (to - from) / (jobs.size === 1 ? PARTS : 1);
      for (const part of groupBy(slots, (slot) => Math.floor((slot - from) / partMs)).values())
        merged.push({ ...verdict, from: iso(Math.min(...part)), to: iso(Math.max(...part)), count: part.length });
    }
    await pace();
  }
  return marks;
}
