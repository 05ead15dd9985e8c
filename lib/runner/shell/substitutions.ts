import {
  forEachChild,
  type CommandNode,
  type CompoundList,
  type Pipeline,
  type Statement,
  type SyntaxNode,
} from "unbash";
import { cutOffCodes, doesNothing, workIn, type Step } from "@/lib/rules/shell/steps";
import { replaceIn, type Replacement } from "@/lib/rules/shell/syntax";
import { PIPESTATUS, unnoticed, type Changes, type Line, type LineWatch } from "./line-watch";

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

/** Without the conditions, whose exit codes are answers. */
function bodiesOf(node: CommandNode): (CompoundList | undefined)[] {
  if (node.type === "Redirected") return bodiesOf(node.command);
  if (node.type === "If") return [...[node, ...node.elif].map((branch) => branch.then), node.else];
  if (node.type === "Case") return node.items.map(({ body }) => body);
  const isGroup = node.type === "Subshell" || node.type === "BraceGroup";
  return isGroup || node.type === "For" || node.type === "ArithmeticFor" || node.type === "While" ? [node.body] : [];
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
    const hidden = this.hiddenIn(script.commands, source, assignment);
    if (assignment && hidden.length === 0) return [];
    const note = assignment ? "" : this.notesOwnEnd(part);
    return [{ pos, end, text: `${outer[pos] === "<" ? "<" : "$"}( ${note}${replaceIn(source, range, hidden)})` }];
  }

  /** The work whose failure reaches neither the last exit code, nor an `||` or a `$?` that would handle it. */
  private hiddenIn(statements: readonly Statement[], source: string, assignment?: Step): Replacement[] {
    return statements.flatMap(({ command, background }, at) => {
      const parts = command.type === "AndOr" ? command.commands : [command];
      const isHandled = command.type === "AndOr" && command.operators.includes("||");
      if (background || (isHandled && doesNothing(parts.at(-1)))) return [];
      const inner = parts.flatMap((each) => {
        if (each.type !== "Pipeline") return this.nested(each, source);
        if (!isHandled) return this.pipeline(each, source, assignment ?? this.watch.addStep("value", null));
        const whole = this.watch.addStep("value", null, { isHandled });
        return this.withEndNoted(each, whole, source, this.pipeline(each, source, whole));
      });
      const next = statements[at + 1];
      if (!next || isHandled || !workIn(command) || /\$\?/.test(source.slice(next.pos, next.end))) return inner;
      return this.withEndNoted(command, this.addValue(command), source, inner);
    });
  }

  /** `whole` is the step that ends as the pipeline does. */
  private pipeline(node: Pipeline, source: string, whole: Step): Replacement[] {
    if (node.prefixes.length > 0 || PIPESTATUS.test(this.line.source)) return [];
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
    return [
      ...usedSubstitutions(node).flatMap((part) => this.substitution(part, source)),
      ...bodiesOf(node).flatMap((body) => this.hiddenIn(body?.commands ?? [], source)),
    ];
  }

  private withEndNoted(node: SyntaxNode, step: Step, source: string, inner: Replacement[]): Replacement {
    const text = `{ ${replaceIn(source, node, inner)}; ${unnoticed([this.watch.trace.ended(step)])}; }`;
    return { pos: node.pos, end: node.end, text };
  }

  private notesOwnEnd(node: SyntaxNode, pipeline?: Step): string {
    return `${unnoticed([this.watch.trace.endedOnExit(this.addValue(node, pipeline))])}; `;
  }

  private addValue(node: SyntaxNode, pipeline?: Step): Step {
    this.watch.isWorthwhile = true;
    return this.watch.addStep("value", null, { program: workIn(node), failsFrom: this.failsFrom, feeds: pipeline?.id });
  }
}
