import { Command } from "commander";
import { causeOf } from "@/lib/runner/cause-of";
import { addDrillCommand } from "./drill-command";
import { EXIT_CODES } from "./exit-codes";
import { addImportCommands } from "./import-commands";
import { addReportCommands } from "./report-commands";
import { addRunCommands } from "./run-commands";
import { say } from "./say";
import { addToolCommands } from "./tool-commands";

/** The commands of a job's host. Each is loaded only when it is called, so that none pays for another's start-up. */
export function hostProgram(): Command {
  const program = new Command("resumegate").description("Takes a stopped scheduled job to done, exactly once.");
  addRunCommands(program);
  addReportCommands(program);
  addToolCommands(program);
  addImportCommands(program);
  addDrillCommand(program);
  return program;
}

export function startProgram(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    say(causeOf(error));
    // A server that failed half-way through its start may have left a handle open.
    process.stderr.write("", () => process.exit(EXIT_CODES.error));
  });
}
