import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { badInput } from "@/lib/base/errors";
import { instant } from "@/lib/base/fields";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { listHandoffs } from "@/lib/features/handoffs/list-handoffs";
import { watcherHealth } from "@/lib/features/watcher/health";
import { read } from "@/lib/platform/database/database";
import { LONGEST_SHIFT_DAYS, type ShiftReport } from "@/lib/protocol/shifts";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { shiftDecisions } from "./shift-decisions";
import { openItems, shiftStops } from "./shift-stops";

/** Of each part. The report says so where there are more. */
const MOST_LISTED = 500;

export const shiftWindow = z.object({ from: instant, to: instant.optional() });

export interface Window {
  from: Date;
  to: Date;
}

/** It ends now at the latest: nobody can report on hours that are still to come. */
export function readWindow(input: z.infer<typeof shiftWindow>, now: Date): Window {
  const from = new Date(input.from);
  const to = new Date(Math.min(now.getTime(), input.to ? Date.parse(input.to) : Infinity));
  if (from >= to) throw badInput({ path: "from", message: "The window has to begin in the past, and before it ends." });
  if (to.getTime() - from.getTime() > LONGEST_SHIFT_DAYS * DAY)
    throw badInput({ path: "to", message: `A window can be at most ${LONGEST_SHIFT_DAYS} days long.` });
  return { from, to };
}

export async function gatherShift({ from, to }: Window, now: Date): Promise<ShiftReport> {
  const where = { createdAt: { gte: from, lt: to } };
  const content = {
    unwatched: await unwatchedSpans(from, to),
    stops: await shiftStops(from, to, MOST_LISTED),
    decisions: await shiftDecisions(from, to, MOST_LISTED),
    handoffs: {
      items: await listHandoffs({ where, orderBy: { id: "asc" }, take: MOST_LISTED }, now),
      total: await read().handoff.count({ where }),
    },
    open: await openItems(to, MOST_LISTED),
  };
  return {
    from: from.toISOString(),
    to: to.toISOString(),
    madeAt: now.toISOString(),
    watching: watcherHealth(now).fresh,
    ...content,
    seen: digest(JSON.stringify(content)),
    signature: null,
  };
}
