import { oncePerProcess } from "@/lib/base/once-per-process";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import type { Period } from "./period";

/** How a feature follows one `settle`. It runs in the same transaction, so a change and what tells of it commit together. */
export interface PeriodListener {
  /** The periods are not stored yet, so it may still change their rows. */
  judged?(periods: [Period, PeriodJudgement][]): Promise<void>;
  stored?(changed: PeriodRecord[]): Promise<void>;
  /** Comes last. `store` judges and stores further periods of the same jobs. */
  settled?(periods: Period[], store: (more: Period[]) => Promise<void>): Promise<void>;
}

export type ListenerFactory = (tx: Tx, now: Date) => PeriodListener;

const given = oncePerProcess("period-listeners", () => ({ factories: null as ListenerFactory[] | null }));

export function setPeriodListeners(factories: ListenerFactory[]): void {
  given.factories = factories;
}

export function periodListeners(tx: Tx, now: Date): PeriodListener[] {
  // To go on without them would store a stop and alert nobody.
  if (!given.factories) throw new Error("Periods have no listeners yet. Call wireLayers first.");
  return given.factories.map((listen) => listen(tx, now));
}
