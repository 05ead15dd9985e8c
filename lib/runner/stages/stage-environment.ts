import { createHash } from "node:crypto";
import { stageKey } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import { jobKey } from "@/lib/runner/config/names";
import { jobNamesOf } from "@/lib/runner/state/known-job";
import type { Environment } from "@/lib/runner/system/environment";
import type { RunPlan } from "./run-plan";

/** The same in the first run, in each retry and in each resume, on any host. `job` is the job's first name. */
export function idempotencyKey(job: string, period: string, stage: string): string {
  const parts = JSON.stringify([jobKey(job), period, stageKey(stage)]);
  return createHash("sha256").update(parts).digest("hex").slice(0, 32);
}

/** The only way by which a name from the server reaches a command. A stage's `check` has no run and no report file. */
export function stageEnvironment(
  host: Pick<Host, "env">,
  plan: Pick<RunPlan, "job" | "period" | "folder"> & Partial<Pick<RunPlan, "runId" | "orderId" | "socket">>,
  stage: Pick<StageConfig, "name" | "env">,
  reportFile?: string,
): Environment {
  // A wrapped command has one environment for all its stages, and a check has to see the key that it had.
  const keyed = (plan.job.wrapped && plan.job.stages[0]) || stage;
  const names = jobNamesOf(plan.job);
  return {
    ...host.env,
    ...plan.job.env,
    ...stage.env,
    // These may be a person's, and a job must not be able to answer its own checklist.
    RESUMEGATE_TOKEN: undefined,
    RESUMEGATE_ADMIN_TOKEN: undefined,
    RESUMEGATE_SECRET: undefined,
    RESUMEGATE_JOB_TOKEN: undefined,
    // Each of the rest is set or cleared, so that none is left from a run around this one.
    RESUMEGATE_KEY: undefined,
    RESUMEGATE_RUN_SOCKET: plan.socket?.path,
    RESUMEGATE_STAGE_SOCKET: undefined,
    RESUMEGATE_JOB: plan.job.name,
    RESUMEGATE_JOB_NAMES: names.length > 1 ? JSON.stringify(names) : undefined,
    RESUMEGATE_PERIOD: plan.period,
    RESUMEGATE_STAGE: stage.name,
    RESUMEGATE_RUN_ID: plan.runId,
    RESUMEGATE_ORDER_ID: plan.orderId,
    RESUMEGATE_IDEMPOTENCY_KEY: idempotencyKey(names[0] ?? plan.job.name, plan.period, keyed.name),
    RESUMEGATE_WORK_DIR: plan.folder.work,
    RESUMEGATE_REPORT_FILE: reportFile,
  };
}
