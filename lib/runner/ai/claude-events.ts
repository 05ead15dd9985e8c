import { quoted, type AgentAccount, type AgentEvents } from "./agent-account";
import type { JsonObject } from "./json-objects";

const MOST_TOOLS = 10;
const MOST_CONVERSATIONS = 10_000;

/** Reads `claude -p --output-format json` and `stream-json`. */
export class ClaudeEvents implements AgentEvents {
  private readonly costs = new Map<unknown, number>();
  private readonly deniedTools = new Set<string>();
  private error?: string;
  private answered = false;

  add(event: JsonObject): void {
    if (event.type === "system" && event.subtype === "init") this.answered = false;
    if (event.type === "system" && event.subtype === "permission_denied") this.deny(event);
    if (event.type !== "result") return;

    this.answered = true;
    this.addCost(event);
    this.error ??= errorIn(event);
    if (Array.isArray(event.permission_denials)) event.permission_denials.forEach((denial) => this.deny(denial));
  }

  account(ended: boolean): AgentAccount {
    const denied = this.deniedTools.size > 0;
    const faults = [
      denied && `was denied the use of ${[...this.deniedTools].join(", ")}`,
      this.error,
      ended && !this.answered && "printed no result of Claude's, so what it did is unknown",
    ];
    const costUsd = this.costs.size ? [...this.costs.values()].reduce((sum, cost) => sum + cost) : undefined;
    return { costUsd, fault: faults.filter(Boolean).join(", and ") || undefined, denied };
  }

  /** Each result holds the cost of its whole conversation so far. */
  private addCost({ total_cost_usd: cost, session_id: session }: JsonObject): void {
    if (typeof cost !== "number" || !Number.isFinite(cost) || cost < 0) return;
    const isNamed = typeof session === "string" && (this.costs.has(session) || this.costs.size < MOST_CONVERSATIONS);
    if (isNamed) this.costs.set(session, Math.max(cost, this.costs.get(session) ?? 0));
    else this.costs.set(null, cost + (this.costs.get(null) ?? 0));
  }

  /** Never the tool's input, which may hold a secret. */
  private deny(denial: unknown): void {
    const tool = (denial as JsonObject | null)?.tool_name;
    const name = typeof tool === "string" ? /^[\w.:-]{1,100}/.exec(tool)?.[0] : undefined;
    if (this.deniedTools.size < MOST_TOOLS) this.deniedTools.add(name ?? "a tool");
  }
}

function errorIn({ subtype, is_error: isError, num_turns: turns, result, errors }: JsonObject): string | undefined {
  if (subtype !== "success") {
    const words = [subtype, ...(Array.isArray(errors) ? errors : [])].filter((word) => typeof word === "string");
    return `got an error from Claude${quoted(words.join(" "))}`;
  }
  if (isError) return `got an error from Claude${quoted(result)}`;
  return turns === 0 ? "got a result for which Claude took no turn" : undefined;
}
