import { startProgram } from "./program";
import { wholeProgram } from "./whole-program";

startProgram(wholeProgram());
