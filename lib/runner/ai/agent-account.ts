import type { Sign } from "@/lib/rules/decision/success";
import type { JsonObject } from "./json-objects";

/** What an agent's output says of its work. */
export interface AgentAccount {
  costUsd?: number;
  /** Why the work does not count as done. It completes a sentence that starts with the stage's name. */
  fault?: string;
  /** A permission or a hook held it back, which no retry would change. */
  denied: boolean;
}

export interface AgentEvents {
  add(event: JsonObject): void;
  /** Only for an agent that says in its log what its events leave out. */
  addLogLine?(line: string): void;
  /** Each sign's reason is a fault. An end that has not come yet is an `ended` sign. */
  account(): Omit<AgentAccount, "fault"> & { signs: (Sign | false | undefined)[] };
}

export const failure = (reason: string): Sign => ({ means: "failure", reason });

/** The agent's own words, as the end of a fault. */
export function quoted(words: unknown): string {
  const text = typeof words === "string" ? words.replace(/[\s\p{Cc}\p{Surrogate}]+/gu, " ").trim() : "";
  return text ? `: ${[...text].slice(0, 300).join("")}` : "";
}
