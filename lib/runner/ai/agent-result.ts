import type { Sign } from "@/lib/rules/decision/success";
import type { JsonObject } from "./json-objects";

/** What an agent's output says of its work. */
export interface AgentResult {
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
  result(): Omit<AgentResult, "fault"> & { signs: (Sign | false | undefined)[] };
}

export const failure = (reason: string): Sign => ({ means: "failure", reason });

/** The agent's own words, as the end of a fault. */
export function quoted(words: unknown): string {
  const text = typeof words === "string" ? words.replace(/[\s\p{Cc}\p{Surrogate}]+/gu, " ").trim() : "";
  return text ? `: ${[...text].slice(0, 300).join("")}` : "";
}

const MOST_TOOLS = 10;

/** Keeps names only: a tool's input may hold a secret. */
export class DeniedTools {
  private readonly names = new Set<string>();

  add(tool: unknown): void {
    const name = typeof tool === "string" ? /^[\w.:-]{1,100}/.exec(tool)?.[0] : undefined;
    if (this.names.size < MOST_TOOLS) this.names.add(name ?? "a tool");
  }

  get fault(): string | undefined {
    return this.names.size > 0 ? `was denied the use of ${[...this.names].join(", ")}` : undefined;
  }
}
