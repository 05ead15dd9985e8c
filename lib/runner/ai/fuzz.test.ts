import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, fuzz, withWrongPart } from "@/lib/base/testing/fuzz";
import { recordSchema } from "@/lib/protocol/record-schema";
import { outputReader } from "./output-reader";

const EVENTS = {
  claude: [
    { type: "system", subtype: "init", session_id: "a", mcp_servers: [{ name: "chat", status: "failed" }] },
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: { command: "ls" } }] },
    },
    {
      type: "result",
      subtype: "success",
      is_error: true,
      result: "日本語",
      errors: ["no"],
      num_turns: 3,
      total_cost_usd: 0.25,
      permission_denials: [{ tool_name: "Bash" }],
    },
  ],
  codex: [
    { type: "thread.started", thread_id: "a" },
    { type: "item.completed", item: { type: "command_execution", command: "ls", status: "declined", exit_code: 1 } },
    { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 2 } },
    { type: "turn.failed", error: { message: "日本語" } },
  ],
};

test.each(["claude", "codex"] as const)(
  "%s's output reads the same however it is cut, and makes a valid record",
  (output) => {
    const lines = (events: unknown) =>
      [events]
        .flat()
        .map((event) => `${JSON.stringify(event)}\n`)
        .join("");
    const texts = fc.oneof(damaged([lines(EVENTS[output])], ['\\"', "}\n{"]), withWrongPart(EVENTS[output]).map(lines));
    fuzz(fc.tuple(texts, fc.integer({ min: 1, max: 50 })), ([text, size]) => {
      const bytes = Buffer.from(text);
      const [whole, cut] = [bytes.length + 1, size].map((step) => {
        const reader = outputReader({ run: "./agent.sh", output })!;
        for (let at = 0; at < bytes.length; at += step) reader.add(bytes.subarray(at, at + step));
        return reader.finish();
      });
      expect(cut).toEqual(whole);
      expect(recordSchema.safeParse({ job: "a", runId: "1", ...whole }).error).toBeUndefined();
    });
  },
);
