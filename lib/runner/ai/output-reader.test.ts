import fc from "fast-check";
import { expect, test } from "vitest";
import { detectAgent } from "./detect-agent";
import { JsonObjects } from "./json-objects";
import { outputReader } from "./output-reader";

const result = (more = {}) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  num_turns: 3,
  session_id: "a",
  total_cost_usd: 0.25,
  permission_denials: [],
  ...more,
});
const lines = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join("");

function read(output: "claude" | "codex", text: string) {
  const reader = outputReader({ run: "./agent.sh", output })!;
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += 7) reader.add(bytes.subarray(at, at + 7));
  const { faults, ...rest } = reader.finish();
  return { ...rest, fault: faults.map(({ text }) => text).join(" ") || undefined };
}

test.each([
  ["one line", lines(result())],
  ["no line break", JSON.stringify(result())],
  ["indented", JSON.stringify(result(), null, 2)],
  ["a list", JSON.stringify([{ type: "system", subtype: "init" }, result()])],
  ["a stream that goes on", lines({ type: "system", subtype: "init" }, result(), { type: "system", subtype: "hook" })],
  ["among other lines", `[info] "starting\n{ torn\n{"a": "torn\n${lines(result())}done\r\n`],
])("Claude's result is found: %s", (_, text) => {
  expect(read("claude", text)).toEqual({ costUsd: 0.25, denied: false });
});

test("a denied tool is a fault that keeps its name and not its input, however long that is", () => {
  const denial = { tool_name: "Bash", tool_input: { command: `echo hunter2 ${'"\\\u0001あ'.repeat(500_000)}` } };
  const stream = lines({ type: "system", subtype: "permission_denied", tool_name: "Write" });
  expect(read("claude", stream + lines(result({ permission_denials: [denial, denial] })))).toEqual({
    costUsd: 0.25,
    denied: true,
    fault: "was denied the use of Write, Bash.",
  });
});

test.each([
  [lines(result({ is_error: true, result: "残高が\n不足" })), "got an error from Claude: 残高が 不足"],
  [lines(result({ subtype: "error_max_turns" }), result()), "got an error from Claude: error_max_turns"],
  [lines(result({ num_turns: 0 })), "took no turn"],
  ["All done!\n", "printed no result"],
  [JSON.stringify(result()).slice(0, -1), "printed no result"],
  [lines({ type: "assistant", message: result() }), "printed no result"],
  [lines(result(), { type: "system", subtype: "init" }), "printed no result"],
])("Claude's work does not count: %#", (text, fault) => {
  expect(read("claude", text)).toMatchObject({ fault: expect.stringContaining(fault), denied: false });
});

test("cost counts once within a conversation, and adds up across conversations", () => {
  const text = lines(result(), result({ total_cost_usd: 0.5 }), result({ session_id: "b" }));
  expect(read("claude", text).costUsd).toBe(0.75);
});

test("Codex has finished only if its turn completed with nothing declined", () => {
  const [started, completed] = [{ type: "turn.started" }, { type: "turn.completed", usage: { input_tokens: 9 } }];
  const error = { type: "error", message: "Reconnecting" };
  const item = { type: "command_execution", command: "echo hunter2", status: "declined" };
  expect(read("codex", lines(started, error, completed))).toEqual({ denied: false });
  expect(read("codex", lines(started, error)).fault).toMatch(/unknown: Reconnecting\.$/);
  expect(read("codex", lines(started, { type: "turn.failed", error: { message: "Quota" } })).fault).toMatch(/Quota\.$/);
  expect(read("codex", lines(started, { type: "item.completed", item }, completed))).toEqual({
    denied: true,
    fault: "was denied a command.",
  });
});

test("any object is still read after its long strings are cut", () => {
  const long = fc.string({ unit: fc.constantFrom("\\", '"', "u", "\u0001", "あ"), minLength: 100, maxLength: 700 });
  fc.assert(
    fc.property(fc.jsonValue(), long, (value, text) => {
      const found: object[] = [];
      new JsonObjects((object) => found.push(object)).add(Buffer.from(lines({ value, text, last: 1 })));
      expect(found).toMatchObject([{ last: 1 }]);
    }),
    { numRuns: 500 },
  );
});

test.each([
  [["/opt/bin/claude", "--print", "--output-format=stream-json", "hi"], "claude"],
  [["timeout", "60", "codex", "exec", "--json", "hi"], "codex"],
  [["bash", "-lc", "cd x && claude -p 'a | b > c' --output-format json 2>/dev/null"], "claude"],
  ['cat task | claude -p "$(cat prompt)" \\\n --output-format "json" 2>&1 | tee log', "claude"],
  ["claude -p --output-format json $(cat prompt)", "claude"],
  ["claude -p hi", null],
  ["codex exec hi", null],
  ["claude -p hi --output-format json > out.json", null],
  ["claude -p hi --output-format json | jq -r .result", null],
  ["answer=$(claude -p hi --output-format json)", null],
  ['echo "claude -p --output-format json"', null],
])("%j is %s", (run, agent) => {
  expect(detectAgent(run)).toBe(agent);
});

test("output: text turns the reading off", () => {
  expect(outputReader({ run: "codex exec --json hi", output: "text" })).toBeNull();
});
