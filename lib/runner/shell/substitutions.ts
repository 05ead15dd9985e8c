import { type CommandNode, type ParsedScript, type Pipeline, type SyntaxNode, forEachChild } from "unbash";
import { type Step, cutOffCodes, workIn } from "@/lib/shell/steps";
import { type Replacement, replaceIn } from "@/lib/shell/syntax";
import type { Changes, Line, LineWatch } from "./line-watch";
import { PIPESTATUS, aside } from "./trace";

type Substitution = Extract<SyntaxNode, { type: "CommandExpansion" | "ProcessSubstitution" }>;

/** Backticks are written as `$(…)`, whose end a comment or a here-document would swallow. */
const WATCHABLE = /^[$<]\((?!\()|^`(?!#|.*([\s;]#|\n))/s;

function outermostIn(node: SyntaxNode): Substitution[] {
  if (node.type === "CommandExpansion" || node.type === "ProcessSubstitution") return [node];
  const found: Substitution[] = [];
  forEachChild(node, (child) => void found.push(...outermostIn(child)));
  return found;
}

function usedSubstitutions(node: CommandNode): Substitution[] {
  if (node.type === "Redirected") return usedSubstitutions(node.command);
  if (node.type === "For") return (node.wordlist ?? []).flatMap(outermostIn);
  if (node.type === "Case") return outermostIn(node.word);
  if (node.type === "Command")
    return [...node.prefix, ...node.suffix].filter(({ type }) => type !== "HereDoc").flatMap(outermostIn);
  return node.type === "TestCommand" ? outermostIn(node) : [];
}

/** The shell goes on with an empty value where `for db in $(list | sort)` fails, so such work notes its own end. */
export function watchSubstitutions(
  node: CommandNode,
  step: Step,
  line: Line,
  watch: LineWatch,
  changes: Changes,
): void {
  // The `|| exit 0` behind a test is for its answer, and not for the failure to get one.
  if (line.isTraced || (step.isIgnored && step.role !== "test")) return;
  const isMoved = (part: Substitution): boolean =>
    changes.replacements.some(({ pos, end }) => pos <= part.pos && part.pos < end);
  const parts = usedSubstitutions(node);
  // `name=$(job)` ends with the job's exit code, which the line may handle.
  const passedOn = node.type === "Command" && !node.name ? parts.at(-1) : undefined;
  // In a test, 1 may be the answer.
  const values = new ValueWatch(line, watch, step.role === "test" || node.type === "Case" ? 2 : 1);
  for (const part of parts.filter((each) => !isMoved(each)))
    changes.replacements.push(...values.substitution(part, line.source, part === passedOn ? step : undefined));
}

class ValueWatch {
  constructor(
    private readonly line: Line,
    private readonly watch: LineWatch,
    private readonly failsFrom: number,
  ) {}

  /** `assignment` is the step that ends with this substitution's exit code. */
  substitution(part: Substitution, outer: string, assignment?: Step): Replacement[] {
    const { pos, end, script } = part;
    if (!script || !workIn(part) || !WATCHABLE.test(outer.slice(pos, end))) return [];
    // Backticks with escapes in them have a source of their own.
    const source = script.source ?? outer;
    const opening = outer[pos] === "`" ? 1 : 2;
    const range = script.source ? { pos: 0, end: source.length } : { pos: pos + opening, end: end - 1 };
    const hidden = this.hiddenIn(script, source, assignment);
    if (assignment && hidden.length === 0) return [];
    const note = assignment ? "" : this.notesOwnEnd(part);
    return [{ pos, end, text: `${outer[pos] === "<" ? "<" : "$"}( ${note}${replaceIn(source, range, hidden)})` }];
  }

  /** The work whose failure does not reach the script's exit code. With `||` or `$?` the script has a way of its own. */
  private hiddenIn({ commands: statements }: ParsedScript, source: string, assignment?: Step): Replacement[] {
    const { trace } = this.watch;
    return statements.flatMap(({ command, background }, at) => {
      if (background || (command.type === "AndOr" && command.operators.includes("||"))) return [];
      const inner = (command.type === "AndOr" ? command.commands : [command]).flatMap((each) =>
        each.type === "Pipeline" ? this.pipeline(each, source, assignment) : this.nested(each, source),
      );
      const next = statements[at + 1];
      if (!next || !workIn(command) || /\$\?/.test(source.slice(next.pos, next.end))) return inner;
      const text = `${replaceIn(source, command, inner)}; ${aside([trace.ended(this.addValue(command))])}`;
      return { pos: command.pos, end: command.end, text };
    });
  }

  private pipeline(node: Pipeline, source: string, assignment?: Step): Replacement[] {
    if (node.prefixes.length > 0 || PIPESTATUS.test(this.line.source)) return [];
    const whole = assignment ?? this.watch.addStep("value", null);
    whole.cutOffCodes = [...(whole.cutOffCodes ?? []), ...cutOffCodes(node, this.line.shell)];
    return node.commands.flatMap((member) => {
      const inner = this.nested(member, source);
      if (member === node.commands.at(-1) || !workIn(member)) return inner;
      const text = `( ${this.notesOwnEnd(member, whole)}( ${replaceIn(source, member, inner)} ) )`;
      return { pos: member.pos, end: member.end, text };
    });
  }

  private nested(node: CommandNode, source: string): Replacement[] {
    if (node.type === "Command" && !node.name) return [];
    return usedSubstitutions(node).flatMap((part) => this.substitution(part, source));
  }

  private notesOwnEnd(node: SyntaxNode, pipeline?: Step): string {
    return `${aside([this.watch.trace.endedOnExit(this.addValue(node, pipeline))])}; `;
  }

  private addValue(node: SyntaxNode, pipeline?: Step): Step {
    this.watch.isWorthwhile = true;
    return this.watch.addStep("value", null, { program: workIn(node), failsFrom: this.failsFrom, feeds: pipeline?.id });
  }
}
