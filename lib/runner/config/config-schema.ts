import { z } from "zod";
import { label, stageName } from "@/lib/base/fields";
import { jobInput } from "@/lib/protocol/job-definition";
import { STAGE_KINDS, isWriting, stageKey } from "@/lib/rules/decision/stages";
import { command, variables } from "./command-fields";
import { drillSchema } from "./drill-schema";

// A timer cannot be set much further ahead.
const LONGEST_TIMEOUT_SECONDS = 20 * 86_400;

const exitCodes = z.array(z.int().min(1).max(255), { error: "Give a list of exit codes, such as [24]." });

const stageFields = z.strictObject({
  name: stageName,
  kind: z.enum(STAGE_KINDS, { error: `Give one of: ${STAGE_KINDS.join(", ")}.` }),
  run: command,
  timeoutSeconds: z.number().positive().max(LONGEST_TIMEOUT_SECONDS).optional(),
  env: variables.optional(),
  check: command.optional(),
  okExit: exitCodes.optional(),
  skipExit: exitCodes.optional(),
  output: z.enum(["claude", "codex", "text"], { error: "Give claude, codex or text." }).optional(),
});

const stage = stageFields
  .refine((fields) => !fields.check || isWriting(fields), {
    path: ["check"],
    error: "Only a save or external stage has a check.",
  })
  .refine(({ okExit, skipExit }) => !okExit?.some((code) => skipExit?.includes(code)), {
    path: ["skipExit"],
    error: "An exit code cannot be in both okExit and skipExit.",
  });

const stages = z
  .array(stage, { error: "Give a list of stages, each with name, kind and run." })
  .min(1, "Give at least one stage.")
  .max(100)
  .superRefine((list, context) => {
    const keys = list.map(({ name }) => stageKey(name));
    const repeated = keys.findIndex((key, index) => keys.indexOf(key) < index);
    if (repeated < 0) return;
    context.addIssue({ code: "custom", path: [repeated, "name"], message: "Two stages have the same name." });
  });

// These are a person's acts. In the file they would come back with every run.
const job = jobInput.omit({ paused: true, notepadReview: true, worksOnPeriod: true }).extend({
  stages,
  directory: label(4096).optional(),
  env: variables.optional(),
  sendLog: z.boolean().optional(),
  offline: z.enum(["run", "hold"], { error: "Give run or hold." }).optional(),
  inputFile: label(4096).optional(),
  drill: drillSchema.optional(),
});

const NO_JOBS = 'Give "jobs:", with each job\'s name under it.';

export const configSchema = z.strictObject(
  {
    stateDirectory: label(4096).optional(),
    jobs: z.record(z.string(), job, { error: NO_JOBS }).refine((jobs) => Object.keys(jobs).length > 0, NO_JOBS),
  },
  { error: NO_JOBS },
);

export type ConfigFile = z.output<typeof configSchema>;
export type StageConfig = z.output<typeof stage>;
