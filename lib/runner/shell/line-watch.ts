import { readFileSync, statSync, writeFileSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Step, Role, Use } from "@/lib/rules/shell/steps";
import { quote } from "@/lib/rules/shell/quote";
import { type Replacement } from "@/lib/rules/shell/syntax";
import type { Environment } from "@/lib/runner/system/environment";
import { bestEffort } from "@/lib/runner/system/files";

const FIRST_LINE = "trace";

/** Any command of ours would overwrite it. */
export const PIPESTATUS = /pipestatus/i;
/** `$?` and `$_`, whose values depend on where the code stands. */
export const OF_LAST_COMMAND = /\$\{?[?_]/;

/** A step began, or, with a status, ended. */
export interface TraceEvent {
  id: number;
  status?: number;
}

export interface OpenedLog {
  file: string;
  /** Where this run's part begins. */
  from: number;
}

/** The file in which a watched line notes what it does, and the shell code that writes it. */
export class Trace {
  private readonly file: string;
  private createdAt = 0;

  constructor(scratch: string) {
    this.file = path.join(scratch, "line-trace");
  }

  /** The first line takes the file's room on the disk, and shows later that nothing was lost with the file. */
  create(): void {
    writeFileSync(this.file, `${FIRST_LINE}\n`, { mode: 0o600 });
    this.createdAt = statSync(this.file).mtimeMs;
  }

  /** What `unnoticed` needs. Like all of our code it is on one line, so that the shell's messages keep their line numbers. */
  readonly definition = '_rg_back() { unset _rg_s _rg_l; return "$1"; }';

  began({ id }: Step): string {
    return this.note(`${id}`);
  }

  /** For `unnoticed`, straight after the step. */
  ended({ id }: Step): string {
    return this.note(`"${id} $_rg_s"`);
  }

  /** For the start of a subshell. A trap also sees the end that `exit` or `set -e` brings. */
  endedOnExit({ id }: Step): string {
    return `trap ${quote(`{ ${this.note(`"${id} $?"`)} || :; } 2>/dev/null`)} EXIT`;
  }

  /** `word` is expanded in a subshell, where a mistake in it ends nothing. */
  opensLog(word: string, isAppended: boolean): string {
    const measure = isAppended ? '[ -f "$_rg_f" ] && _rg_n=$(command -p wc -c <"$_rg_f"); ' : "";
    const write = `command printf 'log %s %s\\n' "$_rg_n" "$_rg_f" >>${quote(this.file)}`;
    return `( _rg_n=0 _rg_f=${word}; case $_rg_f in /*) ;; *) _rg_f=$PWD/$_rg_f;; esac; ${measure}${write} )`;
  }

  /** Null where the line has removed the file. */
  read(): { events: TraceEvent[]; logs: OpenedLog[]; createdAt: number } | null {
    let text = "";
    bestEffort(() => (text = readFileSync(this.file, "utf8")));
    if (!text.startsWith(`${FIRST_LINE}\n`)) return null;
    const events = [...text.matchAll(/^(\d+)(?: (\d+))?\n/gm)].map(([, id, status]) => ({
      id: Number(id),
      status: status === undefined ? undefined : Number(status),
    }));
    const logs = [...text.matchAll(/^log +(\d+) (.+)\n/gm)].map(([, from, file = ""]) => ({
      file,
      from: Number(from),
    }));
    return { events, logs, createdAt: this.createdAt };
  }

  private note(word: string): string {
    return `command echo ${word} >>${quote(this.file)}`;
  }
}

/**
 * Our own commands, as one command that the line cannot notice. `$?` and `$_` are put back, `&& :` keeps `set -e` and
 * an ERR trap out of it, and neither its errors nor its `set -x` are printed. `moved` is the line's own code, taken
 * out of the command that follows, so its errors are printed.
 */
export function unnoticed(ours: string[], moved: string[] = []): string {
  const restoring = (code: string[]): string =>
    `{ _rg_s=$? _rg_l=\${_-}; ${code.join("; ")}; _rg_back "$_rg_s" "$_rg_l"; } && : "\${_-}"`;
  if (moved.length === 0) return `{ ${restoring(ours)}; } 2>/dev/null`;
  return `{ ${restoring([...moved, `{ ${ours.join("; ")}; } 2>/dev/null`])}; }`;
}

/** What is gathered while a command and the lines in it are rewritten. */
export class LineWatch {
  readonly steps: Step[] = [];
  readonly trace: Trace;
  /** Takes the place of /dev/null. */
  readonly discardPipe: string;
  /** The line can hide a failure, say that there is nothing to do, or keep output to itself. */
  isWorthwhile = false;
  discardsOutput = false;
  private variables = 0;

  constructor(
    scratch: string,
    readonly env: Environment,
  ) {
    this.trace = new Trace(scratch);
    this.discardPipe = path.join(scratch, "line-discarded");
  }

  addStep(role: Role, within: Step | null, details: Use & Partial<Step> = {}): Step {
    const step = { ...details, id: this.steps.length, role, within: within?.id ?? null };
    this.steps.push(step);
    return step;
  }

  newVariable(): string {
    return `_rg_${++this.variables}`;
  }
}

/** One line, and the shell that reads it. */
export interface Line {
  source: string;
  shell: string;
  /** `sh` may be any shell, and is taken for the plainest unless it is seen to be bash. */
  dialect: "bash" | "zsh" | "ksh" | "plain";
  /** With `set -x`, code that was moved would be printed in another way. */
  isTraced: boolean;
}

export function dialectOf(shell: string): Line["dialect"] {
  let name = path.basename(shell);
  try {
    if (name === "sh" && path.isAbsolute(shell) && realpathSync(shell).endsWith("/bash")) name = "bash";
  } catch {
    // It will not start either.
  }
  if (name === "bash" || name === "zsh") return name;
  return name.endsWith("ksh") ? "ksh" : "plain";
}

/** What watching one command takes. */
export interface Changes {
  /** Our commands, to run before it. */
  before: string[];
  /** Expansions that are taken out of it, to be worked out once before it. */
  moved: string[];
  replacements: Replacement[];
}
