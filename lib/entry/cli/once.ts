import type { OnceFailure } from "@/lib/runner/client/api";
import { once as doOnce, OnceError } from "@/lib/runner/client/once";
import { onceCommands } from "@/lib/runner/client/once-commands";
import { say } from "./say";
import { stopSignal } from "./stop-signal";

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
  if (!flags.check.trim()) throw new Error("--check is empty. Give a command that looks at the destination.");
  const { job, ref, period = flags.perPeriod } = flags;
  try {
    const { acted, noted } = await doOnce(key, {
      job,
      period,
      ref,
      ...onceCommands(flags.check, action, stopSignal()),
    });
    say(acted ? `"${key}" is done, and was read back.` : `"${key}" is at its destination already. Nothing was done.`);
    if (!noted) say("Warning: the notepad could not be told. The next call brings it up to date.");
    return 0;
  } catch (error) {
    if (!(error instanceof OnceError)) throw error;
    say(error.message);
    return EXIT_CODES[error.code];
  }
}
