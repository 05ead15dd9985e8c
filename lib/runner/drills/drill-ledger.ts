import type { KnownRun } from "@/lib/protocol/leases";
import { EMPTY_FOLD, addToFold } from "@/lib/rules/decision/fold";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { leaseRefusal, type LeaseRefusal } from "@/lib/rules/decision/lease";
import type { Report } from "@/lib/rules/decision/report";
import type { JobRules, JudgedRun, PeriodFacts } from "@/lib/rules/decision/types";

/** One dummy period's records, in memory, judged by the server's own rules. */
export class DrillLedger {
  private readonly facts: PeriodFacts;
  private arrivals = 0;

  constructor(job: JobRules, period: string) {
    this.facts = { job, period, version: 0, dueAt: null, pausedAtSlot: false, runs: [], orders: [], acts: [] };
  }

  add(report: Report & { runId: string }): void {
    const run = this.facts.runs.find(({ runId }) => runId === report.runId) ?? {
      runId: report.runId,
      fold: EMPTY_FOLD,
    };
    if (run.fold === EMPTY_FOLD) this.facts.runs.push(run);
    run.fold = addToFold(run.fold, { report, receivedAt: Date.now(), sequence: ++this.arrivals });
  }

  takeLease(runId: string): LeaseRefusal | null {
    const refusal = leaseRefusal(this.facts, judgePeriod(this.facts, Date.now()));
    this.add({ runId, status: refusal ? "refused" : "running" });
    return refusal;
  }

  runs(): KnownRun[] {
    return judgePeriod(this.facts, Date.now()).runs.map((run) => ({ ...run, isResume: false }));
  }

  run(runId: string): JudgedRun | undefined {
    return judgePeriod(this.facts, Date.now()).runs.find((run) => run.runId === runId);
  }
}
