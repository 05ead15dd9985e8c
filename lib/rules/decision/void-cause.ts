import { actsOf } from "./acts";
import { type OrderStatus, type PeriodFacts, isLive } from "./types";

export type VoidCause =
  | "new_facts"
  | "resume_cancelled"
  | "resume_expired"
  | "resume_ran"
  | "resume_unknown"
  | "dispute"
  | "restore"
  | "reopening";

const CAUSE_OF_ENDING: Partial<Record<OrderStatus, VoidCause>> = {
  cancelled: "resume_cancelled",
  expired: "resume_expired",
  finished: "resume_ran",
  unknown: "resume_unknown",
};

/** What has voided the latest of the answers that are void. It is new facts only where no act and no resume accounts for it. */
export function voidCause({ acts, orders, version }: PeriodFacts): VoidCause | null {
  const answered = actsOf(acts, "answer").findLast((answer) => answer.version !== version);
  if (!answered) return null;
  const events = [
    ...orders
      .filter((order) => !isLive(order))
      .map((order) => ({ version: order.version, cause: CAUSE_OF_ENDING[order.status] })),
    ...actsOf(acts, "dispute", "restore", "reopening").map((act) => ({ version: act.version, cause: act.kind })),
  ];
  const since = events.filter((event) => event.version >= answered.version).sort((a, b) => a.version - b.version);
  return since.at(-1)?.cause ?? "new_facts";
}
