import type { Command } from "commander";
import { addDrillCommand } from "./drill-command";
import { addImportCommands } from "./import-commands";
import { newProgram } from "./program";
import { addReportCommands } from "./report-commands";
import { addRunCommands } from "./run-commands";
import { addToolCommands } from "./tool-commands";

/** The commands of a job's host. Each is loaded only when it is called, so that none pays for another's start-up. */
export function hostProgram(): Command {
  const program = newProgram();
  addRunCommands(program);
  addReportCommands(program);
  addToolCommands(program);
  addImportCommands(program);
  addDrillCommand(program);
  return program;
}
