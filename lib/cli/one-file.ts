import { hostProgram, startProgram } from "./host-program";

startProgram(hostProgram());
