import { quoted, type AgentAccount, type AgentEvents } from "./agent-account";
import type { JsonObject } from "./json-objects";

/** Reads `codex exec --json`, which tells of tokens and never of a cost. */
export class CodexEvents implements AgentEvents {
  private denied = false;
  private failure?: string;
  /** Codex also prints an error when it reconnects, so one counts only if its turn does not complete. */
  private lastError = "";
  private answered = false;

  add(event: JsonObject): void {
    if (event.type === "turn.started") this.answered = false;
    if (event.type === "turn.completed" || event.type === "turn.failed") this.answered = true;
    if (event.type === "turn.completed") this.lastError = "";
    if (event.type === "turn.failed") this.failure ??= quoted((event.error as JsonObject | undefined)?.message);
    if (event.type === "error") this.lastError = quoted(event.message);
    if ((event.item as JsonObject | undefined)?.status === "declined") this.denied = true;
  }

  account(ended: boolean): AgentAccount {
    const faults = [
      this.denied && "was denied a command",
      this.failure !== undefined && `got an error from Codex${this.failure}`,
      ended && !this.answered && `printed no end of Codex's turn, so what it did is unknown${this.lastError}`,
    ];
    return { fault: faults.filter(Boolean).join(", and ") || undefined, denied: this.denied };
  }
}
