import { spawn } from "node:child_process";
import { once as nextEvent } from "node:events";
import type { OnceFailure, Item, OnceOptions } from "@/lib/runner/client/api";
import { once as doOnce, OnceError, Refusal } from "@/lib/runner/client/once";
import { causeOf } from "@/lib/runner/system/cause-of";
import { REFUSED, say, stopSignal } from "./program";

export interface OnceFlags {
  check: string;
  job?: string;
  perPeriod?: boolean;
  period?: string;
  ref?: string;
}

const EXIT_CODES: Record<OnceFailure, number> = {
  no_notepad: 1,
  unconfirmed: 2,
  refused: 3,
  cannot_tell: 4,
  held: 5,
  disagrees: 6,
};

export async function once(key: string, action: string[], flags: OnceFlags): Promise<number> {
  // The shell ends an empty line with 0, which would read as "found".
  if (!flags.check.trim()) throw new Error("--check is empty. Give a command that inspects the destination.");
  const { job, ref, period = flags.perPeriod } = flags;
  try {
    const { acted, noted } = await doOnce(key, {
      job,
      period,
      ref,
      ...onceCommands(flags.check, action, stopSignal()),
    });
    say(
      acted
        ? `"${key}" is done, and the destination has it.`
        : `"${key}" is already at its destination. Nothing was done.`,
    );
    if (!noted) say("Warning: the notepad could not be updated. The next call will update it.");
    return 0;
  } catch (error) {
    if (!(error instanceof OnceError)) throw error;
    say(error.message);
    return EXIT_CODES[error.code];
  }
}

const ABSENT = 3;

/** The two steps of `once`, as commands. `signal` is passed on to the one that is running, and no other starts. */
function onceCommands(check: string, action: string[], signal: AbortSignal): Pick<OnceOptions, "check" | "act"> {
  /** Not a process group of its own: whatever ends a stage must end this too. */
  async function run([program = "", ...args]: string[], item: Item, isAction: boolean): Promise<number | string> {
    let child;
    try {
      if (signal.aborted) throw new Error(`stopped by ${signal.reason}`);
      child = spawn(program, args, {
        env: { ...process.env, RESUMEGATE_KEY: item.key, RESUMEGATE_IDEMPOTENCY_KEY: item.idempotencyKey },
        // Standard input and output are the action's alone.
        stdio: isAction ? "inherit" : ["ignore", 2, 2],
      });
      if (!child.pid) await nextEvent(child, "spawn");
    } catch (error) {
      throw new Refusal(`the ${isAction ? "command" : "inspection command"} was not started: ${causeOf(error)}`);
    }
    const end = (): boolean => child.kill("SIGTERM");
    signal.addEventListener("abort", end);
    const [code, killedBy] = (await nextEvent(child, "exit")) as [number | null, string];
    signal.removeEventListener("abort", end);
    return code ?? killedBy;
  }

  return {
    async check(item) {
      const end = await run(["/bin/sh", "-c", check], item, false);
      if (end !== 0 && end !== ABSENT) throw new Error(`the inspection command ${describeEnd(end)}`);
      return end === 0 ? "found" : "absent";
    },
    async act(item) {
      const end = await run(action, item, true);
      if (end === REFUSED)
        throw new Refusal(`the command exited with code ${REFUSED}, which means that it was refused`);
      if (end !== 0) throw new Error(`it ${describeEnd(end)}`);
    },
  };
}

function describeEnd(end: number | string): string {
  return typeof end === "number" ? `exited with ${end}` : `was killed by ${end}`;
}
