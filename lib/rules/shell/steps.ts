import { parse, type Command, type Pipeline, type SyntaxNode } from "unbash";
import { commandsIn, programOf, wordsOf, nodesIn } from "./syntax";

export type Role =
  /** Any program that is not known to be one of the others. */
  | "work"
  /** Its exit code 1 is an answer, as when grep finds nothing. */
  | "question"
  /** It fails where there is nothing to remove. That counts only if the line depends on it. */
  | "tidying"
  /** It prepares the work or talks about it. Its failure counts only if the line depends on it. */
  | "minor"
  /** Work in `$(…)`, backticks or `<(…)`, whose exit code the shell drops. */
  | "value"
  | "cd"
  | "test"
  | "exit"
  | "lock"
  | "loop"
  /** It ends as the steps in it do: a subshell, a pipeline, another shell. */
  | "group";

/** What the line does with a step's exit code. */
export interface Use {
  /** A failure leads somewhere, as with `if` or `|| fallback`. */
  isHandled?: boolean;
  /** With `|| true`, the line has said that no failure in this step matters. */
  isIgnored?: boolean;
  /** `&&` follows it. */
  isNeeded?: boolean;
  isNegated?: boolean;
  /** A loop tries it until it succeeds. */
  isRetried?: boolean;
  /** It stands behind work and `&&`. */
  followsWork?: boolean;
  /** It writes into the pipeline with this ID. */
  feeds?: number;
}

/** A part of a line whose beginning and end are noted as it runs. Its ID is its place in the list of steps. */
export interface Step extends Use {
  id: number;
  role: Role;
  /** The step that ends with this one's exit code, if this is the last to run in it. */
  within: number | null;
  program?: string;
  /** For a value: the lowest exit code that is a failure. */
  failsFrom?: number;
  /** For a lock. */
  heldCode?: number;
  /** For a pipeline: the exit codes of a writer whose reader has had enough. */
  cutOffCodes?: number[];
  /** For `exit` with no code. */
  passesOn?: boolean;
  /** For a grep that ends a pipeline, and is there for what it prints. */
  isFilter?: boolean;
}

const GREP = /^((z|bz|xz)?[ef]?grep|rg)$/;
const ROLES: [Role, RegExp][] = [
  ["test", /^(test|\[)$/],
  ["cd", /^(cd|pushd)$/],
  ["exit", /^exit$/],
  ["question", GREP],
  ["question", /^(diff|cmp|pgrep|pidof|which|type|expr|mountpoint)$/],
  ["tidying", /^(rm|rmdir|unlink|kill|pkill|killall)$/],
  ["minor", /^(echo|printf|date|logger|sleep|true|:|mkdir|read|let|shift|break|continue|popd)$/],
  ["minor", /^(export|set|unset|shopt|umask|ulimit|trap|local|declare|readonly)$/],
];
const SETTINGS_FILE = /env|profile|rc$|activate|conf|vars|[nr]vm/i;
/** In `$(…)`, these only work out a value. */
const ONLY_READS =
  /^(cal|cat|cut|awk|sed|tr|wc|head|tail|ls|id|hostname|whoami|pwd|basename|dirname|stat|expr|grep|find|du|sort|uniq|ps|lsof|fuser)$/;

export const LOG_NAME = /(\b|_)(logs?|out|err|errors?|stderr)(\b|_)|^\/dev\/(null|stdout)$/i;

export function roleOfProgram(words: string[]): Role {
  const program = programOf(words);
  if (/^(\.|source)$/.test(program)) return SETTINGS_FILE.test(words[1] ?? "") ? "minor" : "work";
  if (program === "command" && /^-[vV]$/.test(words[1] ?? "")) return "question";
  if (words.length === 0 || (program === "exec" && words.length === 1)) return "minor";
  return ROLES.find(([, names]) => names.test(program))?.[0] ?? "work";
}

/** `echo` is work where it makes a file, and so is `name=$(job)`. */
export function roleOf(command: Command): Role {
  const words = wordsOf(command);
  const role = roleOfProgram(words);
  if (role !== "minor") return role;
  const makesFile = command.redirects.some(
    (each) =>
      each.type === "Redirect" &&
      /^>[>|]?$/.test(each.operator) &&
      !each.descriptor &&
      !LOG_NAME.test(each.target?.value ?? ""),
  );
  return workIn(command) || (makesFile && programOf(words) !== "exec") ? "work" : "minor";
}

/** The first program in it that does more than work out a value. */
export function workIn(node: SyntaxNode): string | undefined {
  const words = commandsIn(node)
    .map(wordsOf)
    .find((each) => roleOfProgram(each) === "work" && !ONLY_READS.test(programOf(each)));
  return words && programOf(words);
}

/** As in `date +%d | grep -q 01`. */
export function isDateTest(node: SyntaxNode): boolean {
  if (node.type !== "Pipeline") return false;
  const [first = "", ...others] = node.commands.map((each) =>
    each.type === "Command" ? programOf(wordsOf(each)) : "",
  );
  return (
    /^(date|n?cal)$/.test(first) &&
    GREP.test(others.at(-1) ?? "") &&
    others.slice(0, -1).every((each) => ONLY_READS.test(each))
  );
}

/** As a fallback, it says that the failure does not matter. */
export function doesNothing(node?: SyntaxNode): boolean {
  const words = node?.type === "Command" ? wordsOf(node) : [];
  return /^(true|:|exit 0)$/.test([programOf(words), ...words.slice(1)].join(" "));
}

export function isWork(role: Role): boolean {
  return ["work", "question", "tidying", "loop"].includes(role);
}

/**
 * SIGPIPE, as most shells and as ksh give it. Before a reader that stops early, also the codes of curl and Python,
 * which catch that signal, and the 1 that comes of ksh's pipes being sockets.
 */
export function cutOffCodes({ commands }: Pipeline, shell: string): number[] {
  const isKsh = programOf([shell]).startsWith("ksh");
  const stopsEarly = (words: string[]): boolean =>
    programOf(words) === "head" || (GREP.test(programOf(words)) && words.some((word) => /^-[a-zA-Z]*[qm]/.test(word)));
  const isCutShort = commands.slice(1).flatMap(commandsIn).map(wordsOf).some(stopsEarly);
  return [141, 269, ...(isCutShort ? [23, 120] : []), ...(isCutShort && isKsh ? [1] : [])];
}

/** A grep that prints nothing is there for its exit code, which is then the line's own verdict. */
export function isFilter(command: Command): boolean {
  const words = wordsOf(command);
  const isQuiet = words.some((word) => /^(-[a-zA-Z]*q|--quiet|--silent)/.test(word));
  const isDiscarded = command.redirects.some(
    (each) => each.type === "Redirect" && !each.descriptor && each.target?.value === "/dev/null",
  );
  return GREP.test(programOf(words)) && !isQuiet && !isDiscarded;
}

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
