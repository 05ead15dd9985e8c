import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import type { Environment } from "@/lib/runner/config/host";

// Most of Codex's denials are in none of its events. They show in its log, or only in its transcript.

/** How the answer to a tool call begins when a rule, a hook or the want of an approval has refused it. */
const REFUSAL = String.raw`\w+ failed: .*Rejected\(|patch rejected|approval (policy|request)|[\w ]+ blocked by \w+ hook`;
const LOGGED = new RegExp(String.raw`\bRejected\(|codex_core::tools\S* error=(${REFUSAL})`);
const ANSWERED = new RegExp(String.raw`^(Script error:\s*)?(${REFUSAL})`);
const FAILED_COMMAND = /^Process exited with code [1-9]|"exit_code":[1-9]/m;
/** What the sandboxes of Linux and of macOS make a program say. */
const SANDBOX = /read-only file system|operation not permitted/i;

export function logsDenial(line: string): boolean {
  return LOGGED.test(line);
}

interface TranscriptLine {
  timestamp: string;
  payload?: { type?: string; output?: string | { text?: string }[] };
}

function answersIn(line: string, since: number): string[] {
  try {
    const { timestamp, payload: { type = "", output = [] } = {} } = JSON.parse(line) as TranscriptLine;
    // A thread that is resumed has its earlier turns in the same file.
    if (!type.endsWith("_call_output") || Date.parse(timestamp) < since) return [];
    return typeof output === "string" ? [output] : output.map(({ text = "" }) => text);
  } catch {
    return [];
  }
}

/** Empty where there is none, as with `--ephemeral`. */
function readTranscript(env: Environment, threadId: string): string {
  const folder = path.join(env.CODEX_HOME || path.join(env.HOME ?? "", ".codex"), "sessions");
  try {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
    const name = names.find((each) => each.endsWith(`-${threadId}.jsonl`));
    return name ? readFileSync(path.join(folder, name), "utf8") : "";
  } catch {
    return "";
  }
}

export function transcriptShowsDenial(env: Environment, threadId: string, since: number): boolean {
  return readTranscript(env, threadId)
    .split("\n")
    .flatMap((line) => answersIn(line, since))
    .some((answer) => ANSWERED.test(answer) || (FAILED_COMMAND.test(answer) && SANDBOX.test(answer)));
}
