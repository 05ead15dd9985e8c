import type { Environment } from "@/lib/runner/config/host";
import { failure, quoted, type AgentEvents } from "./agent-account";
import { logsDenial, transcriptShowsDenial } from "./codex-denials";
import { DeniedTools } from "./denied-tools";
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
  private fault?: string;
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
      this.fault ??= `got an error from Codex${quoted(fieldOf(event.error, "message"))}`;
    if (event.type === "error") this.lastError = quoted(event.message);
    if (event.item) this.addItem(event.item as JsonObject);
  }

  addLogLine(line: string): void {
    this.deniedCommand ||= logsDenial(line);
  }

  account(): ReturnType<AgentEvents["account"]> {
    const denials = [this.deniedCommand && "was denied a command", this.deniedTools.fault].filter(Boolean);
    const faults = [...denials, this.fault].filter(Boolean);
    return {
      denied: denials.length > 0,
      signs: [
        faults.length > 0 && failure(faults.join(", and ")),
        this.answered
          ? { means: "success" }
          : { means: "ended", reason: `printed no end of Codex's turn, so what it did is unknown${this.lastError}` },
      ],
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
    if (!this.hasWorked && fieldOf(usage, "input_tokens") === 0) this.fault ??= "got a turn in which Codex did nothing";
    if (this.openCommands.size > 0) this.fault ??= "had a command still running when Codex ended its turn";
  }
}
