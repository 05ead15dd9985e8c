import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Environment } from "@/lib/runner/system/environment";
import type { AgentResult, AgentEvents } from "./agent-result";
import { ClaudeEvents } from "./claude-events";
import { CodexEvents } from "./codex-events";
import { detectAgent } from "./detect-agent";
import { JsonObjects } from "./json-objects";

export interface OutputReader {
  /** Takes standard output. */
  add(chunk: Buffer): void;
  /** Takes standard error. Null where the agent says nothing there that counts. */
  errors: { add(chunk: Buffer): void } | null;
  /** Until the output has ended, a missing result is no fault. */
  soFar(): AgentResult;
  finish(): AgentResult;
}

function judged(events: AgentEvents, ended: boolean): AgentResult {
  const { unanswered, ...result } = events.result();
  return ended && unanswered && result.faults.length === 0 ? { ...result, faults: [unanswered] } : result;
}

/** Null for a stage that runs no AI agent. */
export function outputReader(stage: Pick<StageConfig, "run" | "output">, env: Environment = {}): OutputReader | null {
  const agent = stage.output ?? detectAgent(stage.run);
  if (agent !== "claude" && agent !== "codex") return null;

  const events: AgentEvents = agent === "claude" ? new ClaudeEvents() : new CodexEvents(env);
  const objects = new JsonObjects((object) => events.add(object));
  const followLog = (): LogLines | null =>
    events.addLogLine ? new LogLines((line) => events.addLogLine?.(line)) : null;
  // After 2>&1, the log is among the events.
  const [logInOutput, log] = [followLog(), followLog()];
  return {
    add(chunk): void {
      objects.add(chunk);
      logInOutput?.add(chunk);
    },
    errors: log,
    soFar: () => judged(events, false),
    finish(): AgentResult {
      for (const lines of [logInOutput, log]) lines?.endLine();
      return judged(events, true);
    },
  };
}

const LONGEST_LINE = 2000;

/** Gives the start of each line of a stream that is no part of a JSON object. */
class LogLines {
  private line = "";

  constructor(private readonly onLine: (line: string) => void) {}

  add(chunk: Buffer): void {
    for (const [at, part] of chunk.toString("latin1").split("\n").entries()) {
      if (at > 0) this.endLine();
      this.line += part.slice(0, LONGEST_LINE - this.line.length);
    }
  }

  endLine(): void {
    if (!/^\s*[{"]/.test(this.line)) this.onLine(this.line);
    this.line = "";
  }
}
