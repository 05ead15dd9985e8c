import type { Statement } from "@/lib/base/statement";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import { runSays } from "@/lib/runner/system/run-says";
import type { RunPlan } from "./run-plan";
import type { StageResult } from "./run-stage";

const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 30;

/** `no` is a sentence to add to the stop's reason, or null where no retry was to be expected. */
type RetryAnswer = { no: Statement | null } | { waitSeconds: number; limitSeconds: number };

/** The job's three caps, each for the run as a whole, so stages that run side by side share them. */
export class RetryBudget {
  private readonly began = performance.now();
  private used = 0;

  constructor(private readonly caps: RunPlan["retry"]) {}

  covers(stage: Stage): boolean {
    return !!this.caps?.count && !isWriting(stage);
  }

  /** Takes one retry for a stage that did not finish, if it may have one. */
  take(stage: Stage, { report, end, denied }: StageResult, runCostUsd: number): RetryAnswer {
    const { caps } = this;
    if (!caps || !this.covers(stage) || end.how === "never_started") return { no: null };
    if (denied) return { no: runSays("noRetryDenied") };
    // A line that cannot be read may have told of an effect.
    if (report.effects.length > 0 || report.flaw) return { no: runSays("noRetryWrote") };
    if (this.used >= caps.count) return { no: runSays("noRetryCount", { count: caps.count }) };
    if (runCostUsd > 0 && runCostUsd >= caps.costUsd) {
      return { no: runSays("noRetryCost", { cost: caps.costUsd }) };
    }
    const waitSeconds = Math.min(FIRST_WAIT_SECONDS * 2 ** this.used, LONGEST_WAIT_SECONDS);
    const limitSeconds = Math.floor((caps.seconds - waitSeconds) * 10 - (performance.now() - this.began) / 100) / 10;
    if (limitSeconds <= 0) return { no: runSays("noRetryTime", { seconds: caps.seconds }) };
    this.used += 1;
    return { waitSeconds, limitSeconds };
  }
}
