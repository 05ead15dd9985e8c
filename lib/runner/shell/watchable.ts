import type { ParsedScript, SyntaxNode } from "unbash";
import { nodesIn, programOf, wordsOf } from "@/lib/rules/shell/syntax";
import type { Line } from "./line-watch";

/** With these the line could see our code, or be ended by our writing. */
const SEES_US = /\b(DEBUG|BASH_COMMAND|BASH_SUBSHELL|BASH_XTRACEFD|BASH_EXECUTION_STRING)\b(?!=)/;
const ONLY_IN_BASH = ["TestCommand", "ArithmeticCommand", "ArithmeticFor", "Select", "ArrayValue", "HereString"];

/** The parser reads bash. Dash takes `job &> log` for a job in the background, and refuses the rest of these. */
function isBeyondPosix(node: SyntaxNode, source: string): boolean {
  if (node.type === "Redirect")
    return node.operator.startsWith("&") || node.descriptor?.type === "FileDescriptorVariable";
  if (node.type === "Pipeline") return node.operators.includes("|&");
  if (node.type === "Function") return source.startsWith("function", node.pos);
  return [...ONLY_IN_BASH, "ProcessSubstitution", "AnsiCQuoted"].includes(node.type);
}

function isObstacle(node: SyntaxNode, { source, dialect }: Line): boolean {
  if (dialect === "plain" && isBeyondPosix(node, source)) return true;
  if (node.type === "Pipeline" && dialect === "zsh") {
    // Zsh copies a member's output to both its file and the pipe, but not from within a subshell.
    const copies = (member: SyntaxNode, operator: string): boolean =>
      "redirects" in member && member.redirects.some((each) => !each.descriptor && each.operator.includes(operator));
    const { commands } = node;
    return (
      commands.slice(0, -1).some((each) => copies(each, ">")) || commands.slice(1).some((each) => copies(each, "<"))
    );
  }
  if (node.type !== "Command") return node.type === "ExtendedGlob" || node.type === "Coproc";
  const words = wordsOf(node);
  const options = words.slice(1).join(" ");
  if (programOf(words) === "ulimit") return !/^-[a-eg-zA-Z]+( \w+)?$/.test(options);
  if (programOf(words) === "set") return /^$|(^| )-\w*[vn]|verbose/.test(options);
  return programOf(words) === "alias";
}

/** Whether our code can be put into the line without changing what it does. */
export function isWatchable(script: ParsedScript, line: Line): boolean {
  const endsInEscape = /(?<!\\)(\\\\)*\\$/.test(line.source);
  return !endsInEscape && !SEES_US.test(line.source) && !nodesIn(script).some((node) => isObstacle(node, line));
}
