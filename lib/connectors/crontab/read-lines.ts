import type { Statement } from "@/lib/base/statement";
import type { LineProblem } from "@/lib/protocol/crontab";

export interface JobLine {
  line: number;
  /** The five fields or the nickname, with single spaces. */
  when: string;
  /** All before `rest`, as it was typed. */
  head: string;
  /** The command, after the user if there is a column for one. */
  rest: string;
  /** As the lines above have set them. */
  variables: Record<string, string>;
}

export interface Flaw {
  line: number;
  code: LineProblem;
  detail?: Statement;
}

const VARIABLE =
  /^[ \t]*(?:"([^"=]+)"|'([^'=]+)'|([^\s="']+))[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^\s"'](?:.*\S)?))\s*$/s;
const EMPTY_VARIABLE = /^[ \t]*\w+[ \t]*=\s*$/;
// Cronie takes a dash before the line for "do not log it".
const JOB = /^([ \t]*-?(@\S+|[\d*~]\S*(?:[ \t]+\S+){4})(?:[ \t]+|$))(.*)$/s;

/** Also at Windows' line ends, and at the classic Mac's, where those are all that the text has. */
export function splitLines(text: string): string[] {
  const lineEnd = text.trimEnd().includes("\n") ? /(?<!\r)\r*\n/ : /\r\n?|\n/;
  const lines = text.replace(/^\uFEFF/, "").split(lineEnd);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** Cron joins no lines, expands no variable, and sees a comment only at the start of a line. */
export function readLines(lines: string[]): { jobs: JobLine[]; flaws: Flaw[] } {
  const jobs: JobLine[] = [];
  const flaws: Flaw[] = [];
  let variables: Record<string, string> = {};
  for (const [index, text] of lines.entries()) {
    // A stray carriage return can hide a job line inside a comment.
    if (/^[ \t]*(#[^\r]*)?$/.test(text)) continue;
    const line = index + 1;
    const [name, value = ""] = (VARIABLE.exec(text) ?? []).slice(1).filter((part) => part !== undefined);
    const [, head, when, rest = ""] = JOB.exec(text) ?? [];
    if (/[\0\r]/.test(text)) flaws.push({ line, code: "controlCharacter" });
    else if (name) variables = { ...variables, [name]: value };
    else if (!head || !when) flaws.push({ line, code: EMPTY_VARIABLE.test(text) ? "emptyVariable" : "unreadable" });
    else jobs.push({ line, when: when.replace(/[ \t]+/g, " "), head, rest, variables });
  }
  return { jobs, flaws };
}

/** From the first % that no backslash escapes, the line is the command's input. Both keep their escapes. */
export function splitInput(text: string): { command: string; input: string } {
  const at = [...text.matchAll(/\\.|%/gs)].find(([found]) => found === "%")?.index ?? text.length;
  return { command: text.slice(0, at), input: text.slice(at) };
}
