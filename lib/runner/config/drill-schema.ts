import { z } from "zod";
import { periodName } from "@/lib/base/fields";
import { command, variables } from "./command-fields";

const destination = z.strictObject({
  count: command.describe("Prints how many of the period's results are at the test destination."),
  break: command.describe("Makes the test destination refuse the next write."),
  repair: command.optional().describe("Undoes break, if the fault does not pass by itself."),
});

export const drillSchema = z.strictObject({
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
