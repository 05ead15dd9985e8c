import { expect, test } from "vitest";
import { readEnding, summarize } from "./read-execution";
import { readLine, readSchedule } from "./read-workflow";
import { executionReply } from "./replies";

const node = (name: string, type = "set", more = {}) => ({ name, type: `n8n-nodes-base.${type}`, ...more });
const main = (...outputs: string[][]) => ({ main: outputs.map((names) => names.map((name) => ({ node: name }))) });
const [start, a, b] = [node("T", "scheduleTrigger"), node("A"), node("B")];
const off = node("Off", "set", { disabled: true });
const straight = { T: main(["A"]), A: main(["B"]) };
const tool = { Tool: { ai_tool: [[{ node: "A" }]] } };

test.each<[string, ReturnType<typeof node>[], object, string | undefined]>([
  ["a line", [b, a, start], {}, "A,B"],
  ["a disabled node", [start, node("A", "if", { disabled: true }), b], {}, "B"],
  ["a note and a stray node", [start, a, b, node("N", "stickyNote"), node("S")], { S: main(["B"]) }, "A,B"],
  ["the editor's trigger", [node("M", "manualTrigger"), start, a, b], { M: main(["A"]) }, "A,B"],
  ["a sub-node", [start, a, b, node("Tool")], tool, "A,B"],
  ["a fork", [start, a, b], { T: main(["B", "A"]) }, "A(),B(A)"],
  ["an error output", [start, a, b], { A: main([], ["B"]) }, "A(),B(A)"],
  ["an If with one output", [start, node("A", "if"), b], {}, "A(),B(A)"],
  [
    "a fork at a disabled node",
    [start, a, off, b, node("C")],
    { A: main(["Off"]), Off: main(["B", "C"]) },
    "A(),B(A),C(A)",
  ],
  [
    "a Merge in the legacy order",
    [start, a, b],
    { T: { main: [[{ node: "A" }, { node: "B", index: 1 }]] } },
    undefined,
  ],
  ["a loop node", [start, node("A", "splitInBatches"), b], {}, undefined],
  ["a loop", [start, a, b], { B: main(["A"]) }, undefined],
  ["two triggers", [start, node("W", "webhook"), a, b], { W: main(["B"]) }, undefined],
  ["names that would be one stage", [start, a, node("Ａ")], { A: main(["Ａ"]) }, undefined],
])("the stages with %s", (_, nodes, more, expected) => {
  const line = readLine({ nodes, connections: { ...straight, ...more } }).nodes;
  expect(line?.map(({ name, needs }) => (needs ? `${name}(${needs})` : name)).join()).toBe(expected);
});

test("a change to a sub-node is a change to its node alone", () => {
  const [before, after] = ["GET", "POST"].map(
    (method) =>
      readLine({
        nodes: [start, a, b, node("Tool", "x", { parameters: { method } })],
        connections: { ...straight, ...tool },
      }).nodes!,
  );
  expect(before!.map(({ digest }, at) => digest === after![at]!.digest)).toEqual([false, true]);
});

const scheduleOf = (interval: object[], settings = {}) =>
  readSchedule([{ ...start, parameters: { rule: { interval } } }], settings, "Asia/Tokyo", new Date("2026-10-02"));

test.each<[object, string | null]>([
  [{}, "0 0 * * *"],
  [{ field: "minutes" }, "*/5 * * * *"],
  [{ field: "hours", hoursInterval: 6, triggerAtMinute: 10 }, "10 */6 * * *"],
  [{ field: "weeks", triggerAtDay: [1, 5], triggerAtHour: 9 }, "0 9 * * 1,5"],
  [{ field: "months", triggerAtDayOfMonth: 25 }, "0 0 25 * *"],
  [{ field: "cronExpression", expression: "30 0 9 * * 1-5" }, "0 9 * * 1-5"],
  [{ field: "cronExpression", expression: "*/10 * * * * *" }, null],
  [{ field: "cronExpression", expression: "0 9 */2 * 1" }, "0 9 1-31/2 * 1"],
  [{ field: "cronExpression", expression: "={{ $vars.a }} 1 2" }, null],
  [{ field: "seconds" }, null],
  [{ field: "hours", hoursInterval: 5 }, null],
  [{ daysInterval: 2 }, null],
  [{ triggerAtHour: "={{ 9 }}" }, null],
])("the rule %j is %s", (rule, cron) => {
  expect(scheduleOf([rule])).toEqual(cron ? { cron, timeZone: "Asia/Tokyo" } : "not_exact");
});

test("a workflow's own settings decide its zone, and whether its starts can be seen", () => {
  expect(scheduleOf([{}], { timezone: "Europe/Berlin" })).toMatchObject({ timeZone: "Europe/Berlin" });
  expect(scheduleOf([{}], { saveDataSuccessExecution: "none" })).toBe("not_saved");
  expect(scheduleOf([{}, { triggerAtHour: 9 }])).toBe("not_exact");
});

function summaryOf(status: string, runData: object, lastNodeExecuted: string) {
  const workflowData = { nodes: [start, a, b, node("Tool")], connections: { ...straight, ...tool } };
  const data = { resultData: { runData, lastNodeExecuted } };
  return summarize(executionReply.parse({ id: 1, workflowId: 1, mode: "trigger", status, workflowData, data }));
}
const terms = (...names: string[]) => ({
  stages: names.map((name) => ({ name, kind: "save" as const })),
  emptyIsFine: false,
});
const [fine, broken] = [{ executionTime: 2 }, { error: { message: "No" } }];

test("a sub-node's failure is its node's, and one that was passed over is not a success", () => {
  const failed = summaryOf("error", { Tool: [fine, broken], A: [broken] }, "A");
  expect(failed!.nodes[0]).toMatchObject({ name: "Tool", times: 2, state: "failed" });
  expect(readEnding("error", failed, terms("A", "B"))).toMatchObject({ status: "failed", failedStage: "A" });
  const passed = summaryOf("success", { Tool: [broken], A: [fine], B: [fine] }, "B");
  expect(readEnding("success", passed, terms("A", "B")).status).toBe("unknown");
});

test("an execution of another line, or one with no data, names no stage", () => {
  const failed = summaryOf("error", { A: [fine], B: [broken] }, "B");
  expect(readEnding("error", failed, terms("A", "New", "B"))).toEqual({
    status: "failed",
    reason: '"B" failed.',
    reasonStatement: expect.objectContaining({ values: { node: "B" } }),
  });
  expect(readEnding("success", null, terms("A")).status).toBe("unknown");
});
