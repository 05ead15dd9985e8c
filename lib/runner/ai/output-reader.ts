import type { StageConfig } from "@/lib/runner/config-schema";
import type { AgentAccount } from "./agent-account";
import { ClaudeEvents } from "./claude-events";
import { CodexEvents } from "./codex-events";
import { detectAgent } from "./detect-agent";
import { JsonObjects } from "./json-objects";

export interface OutputReader {
  /** Takes standard output only. */
  add(chunk: Buffer): void;
  soFar(): AgentAccount;
  finish(): AgentAccount;
}

/** Null for a stage that runs no AI agent. */
export function outputReader(stage: Pick<StageConfig, "run" | "output">): OutputReader | null {
  const agent = stage.output ?? detectAgent(stage.run);
  if (agent !== "claude" && agent !== "codex") return null;

  const events = agent === "claude" ? new ClaudeEvents() : new CodexEvents();
  const objects = new JsonObjects((object) => events.add(object));
  return { add: (chunk) => objects.add(chunk), soFar: () => events.account(false), finish: () => events.account(true) };
}
