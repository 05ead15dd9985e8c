import { expect, test } from "vitest";
import { type Play, lineOf, node, report } from "../support/n8n";
import { newN8n } from "../support/n8n-source";
import { periodOf, useServer } from "../support/stops";

const server = useServer();

/** As n8n 2.41 does where a workflow's policy asks for it. */
function redact(execution: any) {
  const { resultData } = execution.data;
  for (const holder of [resultData, ...Object.values<any>(resultData.runData).flat()]) {
    if (holder.error) holder.redactedError = { type: "NodeApiError", httpCode: "503" };
    delete holder.error;
    for (const item of holder.data?.main.flat() ?? []) Object.assign(item, { json: {}, redaction: { redacted: true } });
  }
  execution.data.redactionInfo = { isRedacted: true, reason: "workflow_redaction_policy" };
}

function leaveOut(execution: any) {
  Object.assign(execution, { data: { resultData: { runData: {} } }, dataTooLargeToDisplay: true });
}

async function decisionOf(graph: object, play: Play, change: (execution: any) => void) {
  const { n8n, job, sync, confirm } = await newN8n(server, graph);
  await confirm(undefined, { emptyIsFine: true });
  const id = n8n.execute(job, play);
  change(n8n.executions.get(id));
  await sync();
  return periodOf(server, job, String(id)).decision();
}

test("a redacted success is unknown where a node may have passed an error on, and only there", async () => {
  const goesOn = node("Save", "httpRequest", { onError: "continueRegularOutput" });
  const graph = lineOf(node("Start", "webhook"), node("Fetch"), goesOn, node("Notify"));
  expect(await decisionOf(graph, { passes: "Save" }, redact)).toMatchObject({
    state: "unknown",
    runs: [{ reason: expect.stringContaining("redacted") }],
  });
  expect((await decisionOf(report(), {}, redact)).state).toBe("ok");
});

test("a redacted failure is at its own node", async () => {
  const { runs } = await decisionOf(report(), { fails: "Notify" }, redact);
  expect(runs).toMatchObject([{ finished: ["Fetch", "Save"], reason: expect.stringContaining("HTTP 503") }]);
});

test("data that is left out for its size is not an empty input", async () => {
  expect(await decisionOf(report(), {}, leaveOut)).toMatchObject({
    state: "unknown",
    runs: [{ reason: expect.stringContaining("could not be read") }],
  });
});

test("a success that ended before it started is unknown", async () => {
  const backwards = (execution: any) => void (execution.stoppedAt = new Date(Date.now() - 86_400_000));
  expect((await decisionOf(report(), {}, backwards)).state).toBe("unknown");
});

test.each([
  [{ field: "minutes", minutesInterval: 45 }, { everySeconds: 2700 }],
  [{ field: "minutes", minutesInterval: 20 }, { cron: "*/20 * * * *" }],
  [{ field: "cronExpression", expression: "0 9 1-31 * 1" }, { cron: "0 9 * * 1" }],
])("the rule %j is watched as %j", async (rule, schedule) => {
  const trigger = node("Start", "scheduleTrigger", { parameters: { rule: { interval: [rule] } } });
  const { job } = await newN8n(server, report(trigger));
  expect((await server.ok("GET", `/jobs/${job}`)).schedule).toMatchObject(schedule);
});
