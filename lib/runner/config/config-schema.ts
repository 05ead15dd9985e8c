import { z } from "zod";
import { periodName, label, stageName } from "@/lib/base/fields";
import { FILE_JOB_MEANINGS, FILE_MEANINGS, FILE_STAGE_MEANINGS, described } from "@/lib/protocol/field-meanings";
import { resumeSchema, jobInput } from "@/lib/protocol/job-definition";
import { checkStageGraph, stageNeeds } from "@/lib/protocol/stage-lists";
import { MOST_STAGES, STAGE_KINDS, isWriting, stageKey } from "@/lib/rules/decision/stages";

const text = z
  .string({ error: "Give text. Put a number, true or false in quotes." })
  .refine((value) => !value.includes("\0"), "NUL is not allowed.");

const NO_COMMAND = "Give a command: a line for the shell, or a list of a program and its arguments, all as text.";
export const command = z
  .union([text, z.array(text)], { error: NO_COMMAND })
  .refine((run) => (typeof run === "string" ? run : run[0])?.trim(), NO_COMMAND);

export const variables = z
  .record(z.string(), text, { error: "Give variables, each as NAME: value." })
  .superRefine((env, context) => {
    for (const name of Object.keys(env).filter((key) => !/^(?!RESUMEGATE_)[A-Za-z_]\w*$/.test(key))) {
      const message = "Name a variable with letters, digits and _. Names that start with RESUMEGATE_ are the runner's.";
      context.addIssue({ code: "custom", path: [name], message });
    }
  });

const destination = z.strictObject({
  count: command.describe("Prints how many of the period's results are at the test destination."),
  break: command.describe("Makes the test destination refuse the next write."),
  repair: command.optional().describe("Undoes break, if the fault does not pass by itself."),
});

const drillSchema = z.strictObject({
  env: variables
    .refine((env) => Object.keys(env).length > 0, "Give the variables that point the job at its test destination.")
    .describe("Points the job at the dummy input and the test destination. $RESUMEGATE_DRILL_DIR is a scratch folder."),
  period: periodName.optional().describe("The dummy period. Default: one of the schedule's, long past."),
  serve: command.optional().describe("Runs in the background during each trial. It prints a line when it is ready."),
  setUp: command.describe("Puts the dummy input in place, and empties the test destination."),
  removeInput: command.optional().describe("Takes the dummy input away. A job with an input stage needs it."),
  tearDown: command.optional().describe("Runs after each trial."),
  destinations: z
    .record(z.string(), destination, { error: "Give each writing stage's name, with count and break under it." })
    .describe("One for each save or external stage, by its name."),
});

export type DrillConfig = z.output<typeof drillSchema>;

// A timer cannot be set much further ahead.
const LONGEST_TIMEOUT_SECONDS = 20 * 86_400;

const exitCodes = z.array(z.int().min(1).max(255), { error: "Give a list of exit codes, such as [24]." });

const stageFields = z.strictObject(
  described(FILE_STAGE_MEANINGS, {
    name: stageName,
    kind: z.enum(STAGE_KINDS, { error: `Give one of: ${STAGE_KINDS.join(", ")}.` }),
    needs: stageNeeds.optional(),
    run: command,
    timeoutSeconds: z.number().positive().max(LONGEST_TIMEOUT_SECONDS).optional(),
    env: variables.optional(),
    check: command.optional(),
    okExit: exitCodes.optional(),
    skipExit: exitCodes.optional(),
    output: z.enum(["claude", "codex", "text"], { error: "Give claude, codex or text." }).optional(),
  }),
);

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
  .max(MOST_STAGES, `A job can have at most ${MOST_STAGES} stages.`)
  .superRefine((list, context) => {
    const keys = list.map(({ name }) => stageKey(name));
    const repeated = keys.findIndex((key, index) => keys.indexOf(key) < index);
    if (repeated < 0) return;
    context.addIssue({ code: "custom", path: [repeated, "name"], message: "Two stages have the same name." });
  })
  .superRefine(checkStageGraph);

const MOST_AT_ONCE = 100;
const stagesAtOnce = z
  .int({ error: `Give a whole number from 1 to ${MOST_AT_ONCE}.` })
  .min(1)
  .max(MOST_AT_ONCE);

/** No other connector needs to be added: on a source's job, `manual` means whatever the source can do. */
const SOURCE_WAYS = ["hermes", "n8n"];

// These are a person's acts. In the file they would come back with every run.
const job = jobInput.omit({ paused: true, notepadReview: true, worksOnPeriod: true, restSafe: true }).extend(
  described(FILE_JOB_MEANINGS, {
    resume: resumeSchema(SOURCE_WAYS).optional(),
    stages,
    stagesAtOnce: stagesAtOnce.optional(),
    directory: label(4096).optional(),
    env: variables.optional(),
    sendLog: z.boolean().optional(),
    offline: z.enum(["run", "hold"], { error: "Give run or hold." }).optional(),
    inputFile: label(4096).optional(),
    drill: drillSchema.optional(),
  }),
);

const NO_JOBS = 'Give "jobs:", with each job\'s name under it.';

export const configSchema = z.strictObject(
  described(FILE_MEANINGS, {
    stateDirectory: label(4096).optional(),
    jobs: z.record(z.string(), job, { error: NO_JOBS }).refine((jobs) => Object.keys(jobs).length > 0, NO_JOBS),
  }),
  { error: NO_JOBS },
);

export type ConfigFile = z.output<typeof configSchema>;
export type StageConfig = z.output<typeof stage>;
