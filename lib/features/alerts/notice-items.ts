import { summaryOf } from "@/lib/core/periods/stored-summary";
import { verdictOf } from "@/lib/core/periods/period";
import { batchLine } from "@/lib/features/handoffs/words";
import type { Notice } from "@/lib/features/outbox/routing";
import type { Translator } from "@/lib/i18n/translator";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { batchesOf, isUnderWay } from "@/lib/protocol/batches";
import { countsOf } from "@/lib/rules/decision/judge-items";

type Told = Pick<PeriodRecord, "name" | "state" | "reason" | "summary">;

/** What a program is told of a period. */
export function aboutPeriod(job: string, period: Told): Notice["about"] {
  const { name, state, reason } = period;
  const { items } = summaryOf(period);
  return { job, period: name, state, reason, items: items?.map(countsOf) };
}

/** A message cannot be corrected once it is sent, and better counts page nobody, so it says where they may change. */
export function itemLines(t: Translator, period: Told): string[] {
  const summary = summaryOf(period);
  const underWay = isUnderWay(verdictOf(period));
  const lines = batchesOf(summary).map((batch) => batchLine(t, batch, underWay));
  return summary.countsMayChange && !underWay ? [...lines, t("alerts.message.lastHeard")] : lines;
}
