import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";
import { periodsOf } from "../support/stops";
import { wrappingHost } from "../support/wrapping-host";

// The events have the shapes that Claude Code 2.1.358 and Codex 0.177.4 print. Both exit with 0 in every case here.

const server = useSharedServer();
const lines = (...events: (object | string)[]) =>
  events.map((event) => `${typeof event === "string" ? event : JSON.stringify(event)}\n`).join("");

async function stopReason(agent: string, files: Record<string, string>, line = "cat out; cat log >&2") {
  const host = await wrappingHost(server);
  for (const [name, text] of Object.entries({ log: "", ...files })) {
    mkdirSync(path.dirname(path.join(host.home, name)), { recursive: true });
    writeFileSync(path.join(host.home, name), text);
  }
  await host.start([line], { flags: ["--output", agent] });
  const [{ state, stopReason }] = await periodsOf(server, host.job);
  expect(stopReason ?? "").not.toContain("hunter2");
  return state === "ok" ? "ok" : stopReason;
}

const result = (more: object) => ({ type: "result", subtype: "success", is_error: false, num_turns: 2, ...more });
const disabled = { type: "user", tool_use_result: "Error: No such tool available: Bash. Bash is disabled for now." };

test.each([
  ["ok", [result({ terminal_reason: "completed" })]],
  ["hooks: tool_deferred", [result({ terminal_reason: "tool_deferred", deferred_tool_use: { input: "hunter2" } })]],
  ["hooks: hook_stopped", [result({ terminal_reason: "hook_stopped" })]],
  ["hooks: stop_hook_prevented", [result({ terminal_reason: "stop_hook_prevented" })]],
  ["unfinished by Claude: a_new_reason", [result({ terminal_reason: "a_new_reason" })]],
  ["unfinished by Claude: refusal", [result({ stop_reason: "refusal" })]],
  ["denied the use of Bash", [disabled, result({ terminal_reason: "completed" })]],
])("Claude Code's success is read as: %s", async (words, events) => {
  expect(await stopReason("claude", { out: lines(...events) })).toMatch(words === "ok" ? /^ok$/ : words);
});

const item = (fields: object, type = "item.completed") => ({ type, item: { id: "item_1", ...fields } });
const command = (status: string, code: number | null, output = "") =>
  item({ type: "command_execution", command: "echo hunter2", aggregated_output: output, exit_code: code, status });
const running = { ...command("in_progress", null), type: "item.started" };
const turn = (events: (object | string)[], tokens = 9) =>
  lines({ type: "thread.started", thread_id: "t-1" }, { type: "turn.started" }, ...events, {
    type: "turn.completed",
    usage: { input_tokens: tokens },
  });
const logged = (error: string) => `2026-10-02T09:00:00.000000Z ERROR codex_core::tools::router: error=${error}`;
const REJECTED = 'exec_command failed: CreateProcess { message: "Rejected(\\"`echo hunter2` rejected: policy\\")" }';
const transcript = (output: unknown, timestamp = "2999-01-01T00:00:00Z") => ({
  ".codex/sessions/2026/10/02/rollout-2026-10-02T09-00-00-t-1.jsonl": lines({
    timestamp,
    payload: { type: "function_call_output", output },
  }),
});
const BLOCKED = "Process exited with code 1\nOutput:\ntouch: cannot touch 'sent': Read-only file system\n";
const mcpCall = { type: "mcp_tool_call", server: "chat", tool: "send", status: "failed" };

test.each([
  ["an approval that nobody can give", { out: turn([running, command("failed", null)]) }],
  ["a refused file change", { out: turn([item({ type: "file_change", status: "failed" })]) }],
  ["a rule", { log: logged(REJECTED) }],
  ["a rule, after 2>&1", { out: turn([logged(REJECTED)]) }],
  ["a hook", { log: lines(logged("Command blocked by PreToolUse hook: no")) }],
  ["a read-only patch", { log: lines(logged("patch rejected: writing is blocked by read-only sandbox")) }],
  ["a request to leave the sandbox", { log: lines(logged("approval policy is Never; reject command")) }],
  ["the sandbox", transcript(BLOCKED)],
  ["the sandbox, in a script", transcript([{ text: '{"exit_code":1,"output":"sent: Read-only file system"}' }])],
  ["a rule, with the log thrown away", transcript([{ text: `Script error:\n${REJECTED}` }])],
])("Codex is denied by %s", async (_, files) => {
  expect(await stopReason("codex", { out: turn([]), ...files })).toContain("was denied a command");
});

test.each([
  ["the use of chat.send", turn([item({ ...mcpCall, error: { message: "MCP tool call requires approval" } })])],
  ["Codex did nothing", turn([], 0)],
  ["still running", turn([running])],
])("Codex's completed turn is a stop: %s", async (words, out) => {
  expect(await stopReason("codex", { out })).toContain(words);
});

test("what Codex has only read, a command that merely failed, and an earlier turn's denial are no stop", async () => {
  const files = {
    out: turn([running, command("failed", 1, logged(REJECTED))]),
    log: lines(logged("failed to parse function arguments"), "WARNING: exec rejects approval requests"),
    ...transcript(BLOCKED, "2020-01-01T00:00:00Z"),
  };
  expect(await stopReason("codex", files)).toBe("ok");
});

test.each([
  ["claude", `echo '${JSON.stringify(result({ terminal_reason: "hook_stopped" }))}'`],
  ["codex", `printf %s '${turn([])}'; echo 'Rejected("no")' >&2`],
])("a stage in which %s was held back is not retried", async (output, run) => {
  const stages = [stage("write", "compute", run, { output })];
  const { host, args } = await setUpJob(server, `held ${output}`, {
    retry: { count: 2, seconds: 600, costUsd: 1 },
    stages,
  });
  const ended = await host.run(args);
  expect(ended.output.match(/Running write/g)).toHaveLength(1);
  expect(await periodsOf(server, `held ${output}`)).toMatchObject([{ period: PERIOD, state: "stopped_at_input" }]);
});
