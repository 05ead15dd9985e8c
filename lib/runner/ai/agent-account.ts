import type { JsonObject } from "./json-objects";

/** What an agent's output says of its work. */
export interface AgentAccount {
  costUsd?: number;
  /** Why the work does not count as done. It completes a sentence that starts with the stage's name. */
  fault?: string;
  /** A permission was denied, which no retry would change. */
  denied: boolean;
}

export interface AgentEvents {
  add(event: JsonObject): void;
  /** Until the output has ended, a missing result is no fault. */
  account(ended: boolean): AgentAccount;
}

/** The agent's own words, as the end of a fault. */
export function quoted(words: unknown): string {
  const text = typeof words === "string" ? words.replace(/[\s\p{Cc}\p{Surrogate}]+/gu, " ").trim() : "";
  return text ? `: ${[...text].slice(0, 300).join("")}` : "";
}
