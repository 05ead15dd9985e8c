import { randomUUID } from "node:crypto";
import type { LeaseInput } from "@/lib/protocol/leases";
import { DEFAULT_STAGES } from "@/lib/rules/decision/stages";

/** What the runner sends to start a job. `keptRuns` are the earlier starts that it still keeps. */
export function runnerStart(job: string, period: string | undefined, keptRuns: string[] = []): LeaseInput {
  const hostTime = new Date().toISOString();
  return {
    job,
    period,
    runId: `${hostTime.replace(/[-:]|\.\d+/g, "")}-${randomUUID().slice(0, 8)}`,
    host: "batch-1",
    stages: DEFAULT_STAGES,
    runner: {
      kind: "stages",
      mentionsPeriod: false,
      canSkip: true,
      canWait: true,
      claim: randomUUID(),
      hostKey: "batch-1",
      hostTime,
      atTerminal: false,
      deadRuns: [],
      keptRuns: keptRuns.map((runId) => [runId, []]),
    },
  };
}

const SAVED = { lastStage: "save", artifact: { location: "reports/daily.csv", check: "passed" } };

/** The ways in which a run of the default stages can end. */
export const ENDINGS = {
  success: { ...SAVED, status: "succeeded", lastStage: "notify", external: "confirmed" },
  inDoubt: { ...SAVED, status: "failed", external: "unknown" },
  unsent: { ...SAVED, status: "failed", external: "not_done" },
  harmless: { status: "failed", failedStage: "fetch" },
};
