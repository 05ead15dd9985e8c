import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { damaged, fuzz, withWrongPart } from "@/lib/base/testing/fuzz";
import { recordSchema } from "@/lib/protocol/record-schema";
import { outputReader } from "@/lib/runner/ai/output-reader";
import { loadConfig } from "./load-config";

const folder = mkdtempSync(path.join(tmpdir(), "resumegate-fuzz-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("resumegate.yaml gives jobs with stages, or an error that names the file", () => {
  const file = path.join(folder, "resumegate.yaml");
  const example = readFileSync(new URL("../../examples/daily-report/resumegate.yaml", import.meta.url), "utf8");
  const anchored =
    "jobs:\n  a: &job\n    stages:\n      - &s { name: s, kind: save, run: [sh, s.sh] }\n  b:\n    <<: *job\n    env: { A: 1 }\n";
  const texts = fc.oneof(
    damaged([example, anchored], ["&job ", "*job", "*s", "<<: ", "!!binary ", "? ", "---\n", "|", "~"]),
    withWrongPart(parse(example)).map((value) => JSON.stringify(value)),
  );
  fuzz(
    texts,
    (text) => {
      writeFileSync(file, text);
      let jobs;
      try {
        ({ jobs } = loadConfig(file));
      } catch (error) {
        return void expect(String(error)).toContain(`Error: ${file}`);
      }
      for (const { name, stages } of jobs) expect([name.length > 0, stages.length > 0]).toEqual([true, true]);
    },
    400,
  );
});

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
