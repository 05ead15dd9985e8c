import { type CommandNode, type SyntaxNode, forEachChild } from "unbash";
import { type Step, workIn } from "@/lib/shell/steps";
import type { Changes, Line, LineWatch } from "./line-watch";
import { aside } from "./trace";

const OPENING = /^[$<]\((?!\()/;

function outermostIn(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "CommandExpansion" || node.type === "ProcessSubstitution") return [node];
  const found: SyntaxNode[] = [];
  forEachChild(node, (child) => void found.push(...outermostIn(child)));
  return found;
}

function wordsThatAreUsed(node: CommandNode): readonly SyntaxNode[] {
  if (node.type === "Redirected") return wordsThatAreUsed(node.command);
  if (node.type === "For") return node.wordlist ?? [];
  if (node.type === "Command") return [...node.args, ...node.redirects.filter(({ type }) => type === "Redirect")];
  return node.type === "TestCommand" ? [node] : [];
}

/** The shell goes on with an empty value where `for db in $(list)` fails, so each such command notes its own end. */
export function watchSubstitutions(
  node: CommandNode,
  step: Step,
  line: Line,
  watch: LineWatch,
  changes: Changes,
): void {
  if (line.isTraced || step.isIgnored) return;
  for (const part of wordsThatAreUsed(node).flatMap(outermostIn)) {
    const program = workIn(part);
    const isMoved = changes.replacements.some(({ pos, end }) => pos <= part.pos && part.pos < end);
    if (!program || isMoved || !OPENING.test(line.source.slice(part.pos, part.end))) continue;
    // In a test, 1 may be the answer.
    const value = watch.addStep("value", null, { program, failsFrom: step.role === "test" ? 2 : 1 });
    const text = ` ${aside([watch.trace.began(value), watch.trace.endedOnExit(value)])}; `;
    changes.replacements.push({ pos: part.pos + 2, end: part.pos + 2, text });
    watch.isWorthwhile = true;
  }
}
