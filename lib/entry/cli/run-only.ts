// The entry for `resumegate run`, which stands in front of every job and so carries no tool's code.
import { newProgram, startProgram } from "./program";
import { addRunCommands } from "./run-commands";

const program = newProgram();
addRunCommands(program);
startProgram(program);
