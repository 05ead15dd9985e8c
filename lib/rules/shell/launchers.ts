import { POSIX_SHELL } from "./quote";
import { programOf } from "./syntax";

/** Programs that run the command behind their own options, with the options that take a value. */
const LAUNCHERS = new Map<string, RegExp>([
  ["env", /^(-[uC]|--unset|--chdir)$/],
  ["exec", /^-a$/],
  ["nice", /^(-n|--adjustment)$/],
  ["ionice", /^(-[cn]|--class|--classdata)$/],
  ["timeout", /^(-[ks]|--kill-after|--signal)$/],
  ["time", /^(-[fo]|--format|--output)$/],
  ["stdbuf", /^-[ioe]$/],
  ["nohup", /^$^/],
  ["chronic", /^$^/],
]);

/** Where the command begins that the launcher at the front runs. Null if there is no launcher, or no such command. */
export function behindLauncher(words: string[]): number | null {
  const takesValue = LAUNCHERS.get(programOf(words));
  if (!takesValue) return null;
  let at = 1;
  while (/^(-|\w+=)/.test(words[at] ?? "")) at += takesValue.test(words[at] ?? "") ? 2 : 1;
  if (programOf(words) === "timeout") at++;
  return at < words.length ? at : null;
}

interface ShellCall {
  lineAt: number;
  options: string[];
}

/** Reads `SHELL [options] -c LINE`. */
export function readShellCall(words: string[]): ShellCall | null {
  if (!POSIX_SHELL.test(words[0] ?? "")) return null;
  let at = 1;
  while (/^[-+]\S*$/.test(words[at] ?? "")) at += /^[-+][a-z]*o$/i.test(words[at] ?? "") ? 2 : 1;
  const options = words.slice(1, at);
  return at < words.length && options.some((option) => /^-[a-z]*c/i.test(option)) ? { lineAt: at, options } : null;
}

interface RepeatedCall {
  commandAt: number;
  /** The text that each input takes the place of. */
  placeholder?: string;
}

const XARGS_SWITCH = /^(-[0rtx]+|--(null|no-run-if-empty|verbose|exit|(max-\w+|arg-file|delimiter)=.+))$/;
const XARGS_SETTING = /^-[0rtx]*([adEILnPs])(.*)$/;

/** Reads `xargs COMMAND` and `find -exec COMMAND`. Null also for an option that is not known here. */
export function readRepeatedCall(words: string[]): RepeatedCall | null {
  if (programOf(words) === "find") {
    const commandAt = words.findIndex((word) => /^-exec(dir)?$/.test(word)) + 1;
    return commandAt > 0 ? { commandAt, placeholder: "{}" } : null;
  }
  if (programOf(words) !== "xargs") return null;
  let placeholder: string | undefined;
  let at = 1;
  for (; words[at]?.startsWith("-"); at++) {
    const option = (words[at] ?? "").replace(/^(-i|--replace)$/, "-I{}").replace(/^--replace=/, "-I");
    if (XARGS_SWITCH.test(option)) continue;
    const [, letter, attached] = XARGS_SETTING.exec(option) ?? [];
    if (!letter) return null;
    const value = attached || words[++at];
    if (letter === "I") placeholder = value;
  }
  return { commandAt: at, placeholder };
}

interface FlockCall {
  /** The exit code that says that the lock is held. Null where flock waits for as long as it takes. */
  heldCode: number | null;
  lockAt: number;
  /** Null where flock only locks a descriptor. */
  commandAt: number | null;
  /** The command is one word, for a shell to read. */
  isLine: boolean;
}

const FLOCK_SWITCHES = /^(-[sexnoF]+|--(shared|exclusive|nb|nonblock|nonblocking|close|no-fork|verbose))$/;
const FLOCK_SETTING = /^(?:-[sexnoF]*([wE])|--(wait|timeout|conflict-exit-code)(?:=|$))(.*)$/;

/** Null also for an option that is not known here, because it could move the words behind it. */
export function readFlockCall(words: string[]): FlockCall | null {
  if (programOf(words) !== "flock") return null;
  let givesUp = false;
  let heldCode = 1;
  let at = 1;
  for (; words[at]?.startsWith("-"); at++) {
    const option = words[at] ?? "";
    givesUp ||= /^(-[sexoF]*n|--nb|--nonblock)/.test(option);
    if (FLOCK_SWITCHES.test(option)) continue;
    const [, letter, name = letter, attached] = FLOCK_SETTING.exec(option) ?? [];
    if (!name) return null;
    const value = attached || words[++at];
    if (/^(E|conflict)/.test(name)) heldCode = Number(value);
    else givesUp = true;
  }
  if (at >= words.length || !Number.isInteger(heldCode)) return null;
  const isLine = /^(-c|--command)$/.test(words[at + 1] ?? "");
  const commandAt = at + (isLine ? 2 : 1);
  return {
    heldCode: givesUp ? heldCode : null,
    lockAt: at,
    commandAt: commandAt < words.length ? commandAt : null,
    isLine,
  };
}
