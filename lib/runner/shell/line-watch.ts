import { realpathSync } from "node:fs";
import path from "node:path";
import type { Role, Step, Use } from "@/lib/rules/shell/steps";
import type { Replacement } from "@/lib/rules/shell/syntax";
import type { Environment } from "@/lib/runner/config/host";
import { Trace } from "./trace";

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
