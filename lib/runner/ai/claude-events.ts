import type { Statement } from "@/lib/base/statement";
import { runSays } from "@/lib/runner/system/run-says";
import { quoted, DeniedTools, type AgentEvents } from "./agent-result";
import type { JsonObject } from "./json-objects";

const MOST_CONVERSATIONS = 10_000;
/** What `--disallowedTools` leaves out is in no list of denials. */
const DISABLED_TOOL = /^Error: No such tool available: (\S+)\. \1 is disabled/;
const ENDED_BY_HOOK: unknown[] = ["hook_stopped", "stop_hook_prevented", "tool_deferred"];
/** For releases that give no `terminal_reason`. */
const EARLY_STOP_REASONS: unknown[] = ["tool_deferred", "refusal", "max_tokens"];

/** Reads `claude -p --output-format json` and `stream-json`. */
export class ClaudeEvents implements AgentEvents {
  private readonly costs = new Map<unknown, number>();
  private readonly deniedTools = new DeniedTools();
  private fault?: Statement;
  private endedByHook = false;
  private answered = false;

  add(event: JsonObject): void {
    if (event.type === "system" && event.subtype === "init") this.answered = false;
    if (event.type === "system" && event.subtype === "permission_denied") this.deniedTools.add(event.tool_name);
    const disabled = typeof event.tool_use_result === "string" && DISABLED_TOOL.exec(event.tool_use_result);
    if (disabled) this.deniedTools.add(disabled[1]);
    if (event.type !== "result") return;

    this.answered = true;
    this.addCost(event);
    this.fault ??= faultIn(event);
    this.endedByHook ||= ENDED_BY_HOOK.includes(endingOf(event));
    for (const denial of Array.isArray(event.permission_denials) ? event.permission_denials : [])
      this.deniedTools.add((denial as JsonObject | null)?.tool_name);
  }

  result(): ReturnType<AgentEvents["result"]> {
    const denials = this.deniedTools.faults;
    return {
      costUsd: this.costs.size ? [...this.costs.values()].reduce((sum, cost) => sum + cost) : undefined,
      denied: denials.length > 0 || this.endedByHook,
      faults: this.fault ? [...denials, this.fault] : denials,
      unanswered: this.answered ? undefined : runSays("claudeNoResult"),
    };
  }

  /** Each result holds the cost of its whole conversation so far. */
  private addCost({ total_cost_usd: cost, session_id: session }: JsonObject): void {
    if (typeof cost !== "number" || !Number.isFinite(cost) || cost < 0) return;
    const isNamed = typeof session === "string" && (this.costs.has(session) || this.costs.size < MOST_CONVERSATIONS);
    if (isNamed) this.costs.set(session, Math.max(cost, this.costs.get(session) ?? 0));
    else this.costs.set(null, cost + (this.costs.get(null) ?? 0));
  }
}

function endingOf({ terminal_reason: terminal, stop_reason: stop }: JsonObject): unknown {
  return terminal ?? (EARLY_STOP_REASONS.includes(stop) ? stop : "completed");
}

/** `subtype: "success"` says only that Claude Code itself did not break down. */
function faultIn(event: JsonObject): Statement | undefined {
  const { subtype, is_error: isError, num_turns: turns, result, errors } = event;
  if (subtype !== "success") {
    const words = [subtype, ...(Array.isArray(errors) ? errors : [])].filter((word) => typeof word === "string");
    return runSays("aiError", { agent: "Claude", words: quoted(words.join(" ")) });
  }
  if (isError) return runSays("aiError", { agent: "Claude", words: quoted(result) });
  const ending = endingOf(event);
  if (ENDED_BY_HOOK.includes(ending)) return runSays("claudeHook", { words: quoted(ending) });
  if (ending !== "completed") return runSays("claudeUnfinished", { words: quoted(ending) });
  return turns === 0 ? runSays("claudeNoTurn") : undefined;
}
