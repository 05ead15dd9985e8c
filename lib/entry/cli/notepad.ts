import type { Notepad } from "@/lib/runner/client/api";
import { notepad as openNotepad } from "@/lib/runner/client/notepad";
import { plainText } from "@/lib/runner/system/terminal";
import { say } from "./program";

export interface NotepadFlags {
  json?: boolean;
  expect?: string;
  ifAbsent?: boolean;
}

const NO_SUCH_KEY = 3;
const NOT_AS_EXPECTED = 4;

interface Verb {
  /** Its arguments. One in brackets may be left out. */
  takes: string[];
  flags: (keyof NotepadFlags)[];
  run(pad: Notepad, words: string[], flags: NotepadFlags): Promise<number>;
}

const VERBS: Record<string, Verb> = {
  get: {
    takes: ["KEY"],
    flags: [],
    async run(pad, [key = ""]) {
      const value = await pad.get(key);
      if (value === null) return noSuchKey(key);
      process.stdout.write(`${process.stdout.isTTY ? value.split("\n").map(plainText).join("\n") : value}\n`);
      return 0;
    },
  },
  set: {
    takes: ["KEY", "VALUE"],
    flags: ["expect", "ifAbsent"],
    async run(pad, [key = "", value = ""], { expect, ifAbsent }) {
      if (ifAbsent || expect !== undefined) return replace(pad, key, expect ?? null, value);
      await pad.set(key, value);
      return 0;
    },
  },
  delete: {
    takes: ["KEY"],
    flags: ["expect"],
    async run(pad, [key = ""], { expect }) {
      const present = await pad.get(key);
      return present === null ? noSuchKey(key) : replace(pad, key, expect ?? present, null);
    },
  },
  list: {
    takes: ["[PREFIX]"],
    flags: ["json"],
    async run(pad, [prefix], { json }) {
      for (const entry of await pad.list(prefix)) printRow(json ? entry : [entry.key, entry.value]);
      return 0;
    },
  },
  history: {
    takes: ["[KEY]"],
    flags: ["json"],
    async run(pad, [key], { json }) {
      for await (const change of pad.history(key)) {
        const { at, by, value } = change;
        printRow(json ? change : [at, by, value === null ? "delete" : "set", change.key, value ?? ""]);
      }
      return 0;
    },
  },
};

export function notepad(job: string, name: string, words: string[], flags: NotepadFlags): Promise<number> {
  const verb = Object.hasOwn(VERBS, name) ? VERBS[name] : undefined;
  if (!verb) throw new Error(`After the job's name, give one of: ${Object.keys(VERBS).join(", ")}.`);
  const least = verb.takes.filter((word) => !word.startsWith("[")).length;
  if (words.length < least || words.length > verb.takes.length) {
    throw new Error(`Use: resumegate notepad JOB ${name} ${verb.takes.join(" ")}`);
  }
  const unknown = (Object.keys(flags) as (keyof NotepadFlags)[]).find((flag) => !verb.flags.includes(flag));
  if (unknown) throw new Error(`${name} does not take --${unknown.replace("A", "-a")}.`);
  // A reader such as `head` may have had enough.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  return verb.run(openNotepad({ job }), words, flags);
}

function noSuchKey(key: string): number {
  say(`The notepad has no key "${key}".`);
  return NO_SUCH_KEY;
}

async function replace(pad: Notepad, key: string, expected: string | null, value: string | null): Promise<number> {
  if (await pad.replace(key, expected, value)) return 0;
  say(`"${key}" does not have the expected value, so it was not changed.`);
  return NOT_AS_EXPECTED;
}

function printRow(row: string[] | object): void {
  const line = Array.isArray(row)
    ? row.map((field: string) => plainText(field.replaceAll("\\", "\\\\"))).join("\t")
    : plainText(JSON.stringify(row));
  process.stdout.write(`${line}\n`);
}
