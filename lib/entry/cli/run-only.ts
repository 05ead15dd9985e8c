// The entry for the commands that run a job. They stand in front of every job, and so carry no tool's code.
import { newProgram, startProgram } from "./program";
import { addRunCommands } from "./run-commands";

const program = newProgram();
addRunCommands(program);
startProgram(program);
