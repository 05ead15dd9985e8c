import type { Statement } from "@/lib/base/statement";
import { runSays } from "@/lib/runner/system/run-says";
import type { JsonObject } from "./json-objects";

/** What an agent's output says of its work. */
export interface AgentResult {
  costUsd?: number;
  /** Why the work does not count as done. Each completes a sentence that starts with the stage's name. */ faults: Statement[];
  /** A permission or a hook held it back, which no retry would change. */
  denied: boolean;
}

export interface AgentEvents {
  add(event: JsonObject): void;
  /** Only for an agent that says in its log what its events leave out. */
  addLogLine?(line: string): void;
  /** `unanswered` is set while no end has come, and is a fault once the output has ended. */
  result(): AgentResult & { unanswered?: Statement };
}

/** The agent's own words, as the end of a fault. */
export function quoted(words: unknown): string {
  const text = typeof words === "string" ? words.replace(/[\s\p{Cc}\p{Surrogate}]+/gu, " ").trim() : "";
  return text ? `: ${[...text].slice(0, 300).join("").replace(/\.$/, "")}` : "";
}

const MOST_TOOLS = 10;

/** Keeps names only: a tool's input may hold a secret. */
export class DeniedTools {
  private readonly names = new Set<string>();

  add(tool: unknown): void {
    const name = typeof tool === "string" ? /^[\w.:-]{1,100}/.exec(tool)?.[0] : undefined;
    if (this.names.size < MOST_TOOLS) this.names.add(name ?? "?");
  }

  get faults(): Statement[] {
    return this.names.size > 0 ? [runSays("aiDeniedTools", { tools: [...this.names].join(", ") })] : [];
  }
}
