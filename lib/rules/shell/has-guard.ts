import { parse } from "unbash";
import { isDateTest, isFilter } from "./steps";
import { commandsIn, nodesIn, programOf, wordsOf } from "./syntax";

/** Whether the line, or one that it hands to another shell, has a test or a grep that `--guards` would apply to. */
export function hasGuard(line: string): boolean {
  const script = parse(line);
  if (nodesIn(script).some((node) => /^(Test|Arithmetic)Command$/.test(node.type) || isDateTest(node))) return true;
  return commandsIn(script).some((command) => {
    const words = wordsOf(command);
    const innerLines = words.filter((_, at) => /^(-\w*c|--command)$/.test(words[at - 1] ?? ""));
    return /^(test|\[)$/.test(programOf(words)) || isFilter(command) || innerLines.some(hasGuard);
  });
}
