import { z } from "zod";
import { identifier, instant, jobName, label, optional, periodName, stageName, storable } from "@/lib/base/fields";
import { issueOf, saying } from "@/lib/base/invalid";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requestError } from "@/lib/i18n/en/request-errors";
import {
  ARTIFACT_CHECKS,
  EFFECT_STATES,
  REFUSAL_CAUSES,
  RUN_STATUSES,
  STAGE_STATES,
} from "@/lib/rules/decision/report";
import { MOST_STAGES, STAGE_KINDS } from "@/lib/rules/decision/stages";
import { RECORD_MEANINGS, described } from "./field-meanings";
import { checkStageGraph, stageNeeds } from "./stage-lists";
import { sentStatement, sentStatements } from "./statement-schema";

export const MOST_RECORDS_PER_REQUEST = 1000;

const output = z.string().overwrite(storable);
const notepadValue = z.union([output.max(4000), z.number().transform(String), z.boolean().transform(String)]);

// Counted first, because each wrong value would be an error of its own.
const notepad = z.preprocess(
  (sent, context) => {
    if (typeof sent === "object" && Object.keys(sent ?? {}).length > 10_000)
      context.addIssue(issueOf(requestError("tooManyKeys")));
    return sent;
  },
  z.record(identifier, notepadValue),
);

const effect = z.object({
  key: optional(identifier),
  stage: optional(stageName),
  state: z.enum(EFFECT_STATES),
  ref: optional(label(2000)),
});

export const runStages = z
  .array(z.object({ name: stageName, kind: z.enum(STAGE_KINDS), needs: optional(stageNeeds) }))
  .min(1)
  .max(MOST_STAGES)
  .superRefine(checkStageGraph);

const stageStates = z.preprocess(
  (sent, context) => {
    if (typeof sent === "object" && Object.keys(sent ?? {}).length > MOST_STAGES)
      context.addIssue(issueOf(jobError("tooManyStates", { most: MOST_STAGES })));
    return sent;
  },
  z.record(stageName, z.enum(STAGE_STATES)),
);

export const recordSchema = z
  .object(
    described(RECORD_MEANINGS, {
      job: jobName,
      period: optional(periodName),
      runId: identifier,
      status: optional(z.enum(RUN_STATUSES)),
      startedAt: optional(instant),
      lastSeenAt: optional(instant),
      lastStage: optional(stageName),
      failedStage: optional(stageName),
      stageStates: optional(stageStates),
      input: optional(
        z.object({
          id: optional(output.max(2000)),
          modifiedAt: optional(instant),
          rows: optional(z.int().min(0)),
          emptyConfirmed: optional(z.boolean()),
        }),
      ),
      artifact: optional(
        z.object({
          location: optional(output.max(2000)),
          period: optional(periodName),
          bytes: optional(z.int().min(0)),
          check: optional(z.enum(ARTIFACT_CHECKS)),
          sha256: optional(z.string().regex(/^[0-9a-f]{64}$/i, saying(requestError("notSha256")))),
        }),
      ),
      external: optional(z.enum(EFFECT_STATES)),
      effects: optional(z.array(effect).max(10_000)),
      notepad: optional(notepad),
      notes: optional(z.array(output.max(2000)).max(100)),
      reason: optional(output),
      nextOwner: optional(output.max(200)),
      resumeWhen: optional(output.max(2000)),
      orderId: optional(identifier),
      host: optional(label(255)),
      exitCode: optional(z.int()),
      costUsd: optional(z.number().min(0)),
      log: optional(output),
      stages: optional(runStages),
      refusal: optional(
        z.object({
          cause: z.enum(REFUSAL_CAUSES),
          period: periodName,
          by: z.enum(["terminal", "name"]).optional(),
          expectedAt: instant.optional(),
          emptiedOutputOf: identifier.optional(),
          dropped: z.boolean().optional(),
          waits: z.boolean().optional(),
        }),
      ),
      leftRunning: optional(z.int().min(0)),
      usedWorkFolder: optional(z.boolean()),
      skippedBy: optional(z.enum(["guard", "lock", "exit_code"])),
      reasonStatement: sentStatement,
      noteStatements: sentStatements,
    }),
  )
  .meta({ id: "Record" });

export type RunRecord = z.output<typeof recordSchema>;
