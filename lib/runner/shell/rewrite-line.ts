import type {
  AndOr,
  Command,
  CommandNode,
  CompoundList,
  Function as ShellFunction,
  PipelineNode,
  Statement,
  SyntaxNode,
  ParsedScript,
} from "unbash";
import {
  cutOffCodes,
  doesNothing,
  isDateTest,
  isFilter,
  isWork,
  roleOf,
  type Step,
  type Use,
} from "@/lib/rules/shell/steps";
import {
  commandsIn,
  parseExactly,
  programOf,
  replaceIn,
  wordsOf,
  nodesIn,
  type Replacement,
} from "@/lib/rules/shell/syntax";
import { watchInnerCommands, wordsInLine } from "./inner-commands";
import { PIPESTATUS, unnoticed, type Changes, type Line, type LineWatch } from "./line-watch";
import { watchRedirections } from "./redirections";
import { watchSubstitutions } from "./substitutions";

/** A function that is printed or exported would take our code to a shell that lacks the rest of it. */
const SHOWS_FUNCTIONS = /\b((export|declare|typeset)\s+-\w*f|set\s+-\w*a|allexport|type\s|command\s+-V|functions\b)/;

interface Place {
  within: Step;
  use: Use;
  /**
   * Nothing follows in this process, so its exit code tells how the command ended. A shell may become such a command,
   * so that signals reach it directly: nothing is put behind it or around it. This is what joins it to what is before.
   */
  lastAfter?: ";" | "&&" | "||";
  isInLoop?: boolean;
  /** Where the command's text begins, if that is before its node. */
  pos?: number;
}

/** The line with notes of how each of its steps begins and ends. Null where it has to run as it is. */
export function rewriteLine(line: Line, within: Step, watch: LineWatch): string | null {
  const script = parseExactly(line.source);
  if (!script?.commands.length || !isWatchable(script, line)) return null;
  const isTraced = line.isTraced || /\bset\s[^;&|]*(-\w*x|xtrace)/.test(line.source);
  const { isHandled, isIgnored, feeds } = inheritedUse(within, watch);
  const place: Place = { within, use: { isHandled, isIgnored, feeds }, lastAfter: ";" };
  const statements = new Rewriter({ ...line, isTraced }, watch).statements(script.commands, place);
  // Behind a `;`, bash would no longer become the last command of `a && b`.
  return `${watch.trace.definition} && ${replaceIn(line.source, { pos: 0, end: line.source.length }, statements)}`;
}

/** The command behind a lock is used as the lock is. */
function inheritedUse(step: Step, watch: LineWatch): Use {
  const outer = watch.steps[step.within ?? -1];
  return outer?.role === "lock" ? inheritedUse(outer, watch) : step;
}

const programAt = (node?: SyntaxNode): string => (node?.type === "Command" ? programOf(wordsOf(node)) : "");
const endsIn = (node: SyntaxNode | undefined, program: string): boolean =>
  programAt(node?.type === "BraceGroup" ? node.body.commands.at(-1)?.command : node) === program;

class Rewriter {
  constructor(
    private readonly line: Line,
    private readonly watch: LineWatch,
  ) {}

  /** Only the last statement's exit code reaches whatever is around them. */
  statements(statements: readonly Statement[], place: Place): Replacement[] {
    const { isIgnored, feeds } = place.use;
    this.watch.isWorthwhile ||= statements.length > 1;
    return statements.map(({ command, background }, at) => {
      const next = statements[at + 1];
      const use = { isIgnored, feeds, isHandled: next && this.asksForStatus(next) };
      const own = next ? { ...place, use, lastAfter: undefined } : place;
      const text = background ? this.background(command, own) : this.chain(command, own);
      return { pos: command.pos, end: command.end, text };
    });
  }

  private textOf({ pos, end }: { pos: number; end: number }): string {
    return this.line.source.slice(pos, end);
  }

  /** `job; if [ $? -ne 0 ]` handles a failure. `job; echo $?` does not. */
  private asksForStatus({ command }: Statement): boolean {
    const first = command.type === "AndOr" ? command.commands[0] : command;
    const asks =
      /^(If|Case|TestCommand|ArithmeticCommand)$/.test(first?.type ?? "") || /^(test|\[)$/.test(programAt(first));
    return asks && this.textOf(command).includes("$?");
  }

  /** It is left as it is, so that `$!` names the same process. */
  private background(node: PipelineNode | AndOr, { within }: Place): string {
    return `${unnoticed([this.watch.trace.began(this.watch.addStep("work", within))])}; ${this.textOf(node)}`;
  }

  private chain(node: PipelineNode | AndOr, place: Place): string {
    if (node.type !== "AndOr") return this.pipeline(node, place);
    const { commands, operators } = node;
    const parts = commands.map((command, at) => {
      const fallback = operators.indexOf("||", at);
      const isNeeded = operators[at] === "&&";
      const leaves = (program: string): boolean => isNeeded && endsIn(commands[at + 1], program);
      const use: Use = {
        ...place.use,
        isNeeded: isNeeded || place.use.isNeeded,
        isHandled: place.use.isHandled || fallback >= 0 || (leaves("exit") && !place.lastAfter),
        isIgnored: place.use.isIgnored || (fallback >= 0 && doesNothing(commands[fallback + 1])),
        isRetried: leaves("break"),
        followsWork:
          operators[at - 1] === "&&" && commands.slice(0, at).flatMap(commandsIn).map(roleOf).includes("work"),
      };
      const lastAfter = place.lastAfter && at === operators.length ? operators[at - 1] : undefined;
      return { pos: command.pos, end: command.end, text: this.pipeline(command, { ...place, use, lastAfter }) };
    });
    return replaceIn(this.line.source, node, parts);
  }

  private pipeline(node: PipelineNode, outer: Place): string {
    if (PIPESTATUS.test(this.textOf(node))) return this.textOf(node);
    if (node.type !== "Pipeline") return this.command(node, outer);
    const [first, ...others] = node.commands;
    if (!first) return this.textOf(node);

    const isNegated = node.prefixes.some(({ type }) => type === "Negation");
    const use = isNegated ? { ...outer.use, isNegated, isHandled: true, isIgnored: true } : outer.use;
    // To a plain shell, `time` is a program of the first member.
    const time = this.line.dialect === "bash" ? undefined : node.prefixes.find(({ type }) => type === "Time");
    const start = time?.pos ?? first.pos;
    const prefixes = this.textOf({ pos: node.pos, end: start });
    const place = { ...outer, use, lastAfter: undefined };
    if (others.length === 0) return prefixes + this.command(first, { ...place, pos: start });

    this.watch.isWorthwhile = true;
    const isGuard = isDateTest(node) && (use.isNeeded || use.isHandled);
    const whole = this.watch.addStep(isGuard ? "test" : "group", place.within, use);
    whole.cutOffCodes = cutOffCodes(node, this.line.shell);
    const members = (isGuard ? [] : node.commands).map((member, at) => {
      const pos = at === 0 ? start : member.pos;
      const text =
        at < others.length
          ? this.writer(member, whole, { ...place, pos })
          : `{ ${this.command(member, { ...place, within: whole, lastAfter: ";" }, true)}; }`;
      return { pos, end: member.end, text };
    });
    const text = replaceIn(this.line.source, { pos: start, end: node.end }, members);
    const end = PIPESTATUS.test(this.line.source) ? "" : ` ${unnoticed([this.watch.trace.ended(whole)])};`;
    return `${prefixes}{ ${unnoticed([this.watch.trace.began(whole)])}; ${text};${end} }`;
  }

  private writer(node: CommandNode, pipeline: Step, place: Place): string {
    const use = { isIgnored: place.use.isIgnored, feeds: pipeline.id };
    const member = this.watch.addStep("group", null, use);
    const { trace } = this.watch;
    const text = this.command(node, { ...place, within: member, use, lastAfter: ";" });
    // A subshell of its own keeps the member's `exec` or `trap` from ours.
    const isPlain = node.type === "Command" && !/^(exec|eval|trap|\.|source)$/.test(programAt(node));
    return `( ${unnoticed([trace.began(member), trace.endedOnExit(member)])}; ${isPlain ? text : `( ${text} )`} )`;
  }

  private command(node: CommandNode, place: Place, endsPipeline = false): string {
    const { watch, line } = this;
    const range = { pos: place.pos ?? node.pos, end: node.end };
    if (node.type === "Function") return replaceIn(line.source, range, this.functionBody(node.body));
    const role = node.type === "Command" ? roleOf(node) : roleOfCompound(node);
    // A loop of built-in commands can turn a million times.
    if (role === "minor" && place.isInLoop) return this.textOf(range);

    const step = watch.addStep(role, place.within, place.use);
    const changes: Changes = { before: [watch.trace.began(step)], moved: [], replacements: [] };
    if (node.type === "Command") this.simple(node, step, changes, endsPipeline);
    else changes.replacements.push(...this.inside(node, { ...place, within: step, pos: undefined }));
    const keepsOutput = node.type === "Redirected" || (node.type === "Command" && role !== "test");
    if (keepsOutput && (isWork(role) || !place.isInLoop)) watchRedirections(node, line, watch, changes);
    watchSubstitutions(node, step, line, watch, changes);
    watch.isWorthwhile ||= step.role === "test";

    const before = unnoticed(changes.before, changes.moved);
    const text = replaceIn(line.source, range, changes.replacements);
    // `unnoticed` passes the exit code on, so the same operator leads from it to the command.
    if (place.lastAfter && node.type === "Command" && role !== "test") return `${before} ${place.lastAfter} ${text}`;
    return `{ ${before}; ${text}; ${unnoticed([watch.trace.ended(step)])}; }`;
  }

  /** Its last exit code is judged where it is called, which may be in a loop. */
  private functionBody(body: ShellFunction["body"]): Replacement[] {
    if (body.type === "CompoundList" || SHOWS_FUNCTIONS.test(this.line.source)) return [];
    const use = { isHandled: true };
    return this.inside(body, { within: this.watch.addStep("group", null, use), use, isInLoop: true });
  }

  private simple(node: Command, step: Step, changes: Changes, endsPipeline: boolean): void {
    const { watch, line } = this;
    step.passesOn = step.role === "exit" && /^(\$\?)?$/.test(wordsOf(node)[1] ?? "");
    step.isFilter = endsPipeline && isFilter(node);
    watchInnerCommands(wordsInLine(node, line, watch, changes), step, {
      watch,
      line,
      rewriteLine: (inner, within) => rewriteLine(inner, within, watch),
    });
  }

  private inside(node: Exclude<CommandNode, Command>, outer: Place): Replacement[] {
    const place = { ...outer, use: { ...outer.use, isNegated: false }, lastAfter: undefined };
    const { isIgnored, feeds } = place.use;
    const list = (body?: CompoundList, at: Place = place): Replacement[] => this.statements(body?.commands ?? [], at);
    const condition = { ...place, use: { isIgnored, feeds, isHandled: true } };
    const inLoop = { ...place, use: { isIgnored, feeds }, isInLoop: true };
    switch (node.type) {
      case "Redirected":
        return this.inside(node.command, outer);
      case "Subshell":
        return list(node.body, { ...place, lastAfter: ";" });
      case "BraceGroup":
        return list(node.body);
      case "If":
        return [node, ...node.elif]
          .flatMap((branch) => [...list(branch.clause, condition), ...list(branch.then)])
          .concat(list(node.else));
      case "Case":
        return node.items.flatMap(({ body }) => list(body));
      case "While":
        this.watch.isWorthwhile = true;
        return [...list(node.clause, { ...condition, isInLoop: true }), ...list(node.body, inLoop)];
      case "For":
      case "ArithmeticFor":
        this.watch.isWorthwhile = true;
        return list(node.body, inLoop);
      default:
        return [];
    }
  }
}

function roleOfCompound(node: Exclude<CommandNode, Command>): Step["role"] {
  if (node.type === "Redirected") return roleOfCompound(node.command);
  if (node.type === "TestCommand" || node.type === "ArithmeticCommand") return "test";
  return ["While", "For", "ArithmeticFor", "Select"].includes(node.type) ? "loop" : "group";
}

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
function isWatchable(script: ParsedScript, line: Line): boolean {
  const endsInEscape = /(?<!\\)(\\\\)*\\$/.test(line.source);
  return !endsInEscape && !SEES_US.test(line.source) && !nodesIn(script).some((node) => isObstacle(node, line));
}
