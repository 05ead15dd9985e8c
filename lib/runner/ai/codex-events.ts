import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import type { Statement } from "@/lib/base/statement";
import type { Environment } from "@/lib/runner/system/environment";
import { runSays } from "@/lib/runner/system/run-says";
import { quoted, DeniedTools, type AgentEvents } from "./agent-result";
import type { JsonObject } from "./json-objects";

const MOST_OPEN_COMMANDS = 1000;

const fieldOf = (object: unknown, name: string): unknown => (object as JsonObject | null | undefined)?.[name];

/** Reads `codex exec --json`, which tells of tokens and never of a cost. */
export class CodexEvents implements AgentEvents {
  private readonly began = Date.now();
  private readonly deniedTools = new DeniedTools();
  private readonly openCommands = new Set<unknown>();
  private threadId?: string;
  private deniedCommand = false;
  private fault?: Statement;
  /** Codex also prints an error when it reconnects, so one counts only if its turn does not complete. */
  private lastError = "";
  private hasWorked = false;
  private answered = false;

  constructor(private readonly env: Environment) {}

  add(event: JsonObject): void {
    if (event.type === "thread.started" && typeof event.thread_id === "string") this.threadId = event.thread_id;
    if (event.type === "thread.started" || event.type === "turn.started") this.answered = this.hasWorked = false;
    if (event.type === "turn.completed") this.completeTurn(event);
    if (event.type === "turn.failed")
      this.fault ??= runSays("aiError", { agent: "Codex", words: quoted(fieldOf(event.error, "message")) });
    if (event.type === "error") this.lastError = quoted(event.message);
    if (event.item) this.addItem(event.item as JsonObject);
  }

  addLogLine(line: string): void {
    this.deniedCommand ||= logsDenial(line);
  }

  result(): ReturnType<AgentEvents["result"]> {
    const denials = [...(this.deniedCommand ? [runSays("aiDeniedCommand")] : []), ...this.deniedTools.faults];
    return {
      denied: denials.length > 0,
      faults: this.fault ? [...denials, this.fault] : denials,
      unanswered: this.answered ? undefined : runSays("codexNoEnd", { words: this.lastError }),
    };
  }

  /** A command that ran and failed is ordinary work, as when `grep` finds nothing. One with no exit code never ran. */
  private addItem({ id, type, status, exit_code: exitCode, server, tool, error }: JsonObject): void {
    this.hasWorked ||= type !== "error";
    const neverRan = type === "file_change" || (type === "command_execution" && typeof exitCode !== "number");
    this.deniedCommand ||= status === "declined" || (status === "failed" && neverRan);
    if (type === "mcp_tool_call" && /approval|rejected|cancelled|blocked/.test(quoted(fieldOf(error, "message"))))
      this.deniedTools.add([server, tool].filter((name) => typeof name === "string").join("."));

    if (type !== "command_execution") return;
    if (status !== "in_progress") this.openCommands.delete(id);
    else if (this.openCommands.size < MOST_OPEN_COMMANDS) this.openCommands.add(id);
  }

  private completeTurn({ usage }: JsonObject): void {
    this.answered = true;
    this.lastError = "";
    if (this.threadId) this.deniedCommand ||= transcriptShowsDenial(this.env, this.threadId, this.began);
    // As when a hook has refused the prompt.
    if (!this.hasWorked && fieldOf(usage, "input_tokens") === 0) this.fault ??= runSays("codexIdle");
    if (this.openCommands.size > 0) this.fault ??= runSays("codexStillRunning");
  }
}

// Most of Codex's denials are in none of its events. They show in its log, or only in its transcript.

/** How the answer to a tool call begins when a rule, a hook or the want of an approval has refused it. */
const REFUSAL = String.raw`\w+ failed: .*Rejected\(|patch rejected|approval (policy|request)|[\w ]+ blocked by \w+ hook`;
const LOGGED_DENIAL = new RegExp(String.raw`\bRejected\(|codex_core::tools\S* error=(${REFUSAL})`);
const ANSWERED_DENIAL = new RegExp(String.raw`^(Script error:\s*)?(${REFUSAL})`);
const FAILED_COMMAND = /^Process exited with code [1-9]|"exit_code":[1-9]/m;
/** What the sandboxes of Linux and of macOS make a program say. */
const SANDBOX = /read-only file system|operation not permitted/i;

function logsDenial(line: string): boolean {
  return LOGGED_DENIAL.test(line);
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

function transcriptShowsDenial(env: Environment, threadId: string, since: number): boolean {
  return readTranscript(env, threadId)
    .split("\n")
    .flatMap((line) => answersIn(line, since))
    .some((answer) => ANSWERED_DENIAL.test(answer) || (FAILED_COMMAND.test(answer) && SANDBOX.test(answer)));
}
