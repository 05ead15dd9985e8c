import { expect, test } from "vitest";
import { read } from "./testing/read";

const csv = (headers: string, cells: string) => `job,run_id,${headers}\na,1,${cells}\n`;
const json = (fields: object) => JSON.stringify({ job: "a", runId: "1", ...fields });
const recordOf = async (file: string, options = {}) => (await read(file, options)).records[0];

test.each([
  ["status,conclusion", "completed,success", "succeeded"],
  ["status,conclusion", "completed,failure", "failed"],
  ["status,conclusion", "completed,timed_out", "failed"],
  ["status,conclusion", "completed,skipped", "unknown"],
  ["status,conclusion", "completed,", "unknown"],
  ["state,conclusion", "completed,", "unknown"],
  ["status,conclusion", "in_progress,", "running"],
  ["status,result,reason", "completed,succeeded,schedule", "succeeded"],
  ["status,result", "completed,partiallySucceeded", "failed"],
  ["result", "UNSTABLE", "failed"],
  ["result", "SUCCESS", "succeeded"],
  ["status", "canceled", "failed"],
  ["status", "failed-with-retry", "failed"],
  ["status,exit code", "Completed,2", "failed"],
  ["status,exit code", "Finished,0", "succeeded"],
  ["status,exit code", "succeeded,1", "failed"],
  ["status,error", "Done,disk full", "failed"],
  ["status,error", "Done,", "unknown"],
  ["status,errors", "Completed,0", "succeeded"],
  ["status,success", "Completed,false", "failed"],
  ["status,stop reason", "Completed,timed out", "unknown"],
  ["状態,結果", "完了,NG", "failed"],
  ["状態,終了コード", "終了,8", "failed"],
  ["状態,結果", "終了,正常", "succeeded"],
  ["状態,担当メモ", "完了,確認した", "succeeded"],
  ["status,started,last seen", "succeeded,2026-03-02T02:00Z,2026-03-01T02:00Z", "unknown"],
  ["last successful stage,exit code", "save,0", undefined],
])("under %s, %s is %s", async (headers, cells, status) => {
  expect((await recordOf(csv(headers, cells)))!.status).toBe(status);
});

test.each([
  [{ status: "completed", result: { status: "FAILED" } }, "failed"],
  [{ state: { life_cycle_state: "TERMINATED", result_state: "SUCCESS" } }, "succeeded"],
  [{ status: "completed", conclusion: null }, "unknown"],
  [{ status: "completed", error: { message: "No" } }, "failed"],
  [{ status: "completed", error: null }, "succeeded"],
])("the record %j is %s", async (fields, status) => {
  expect((await recordOf(json(fields)))!.status).toBe(status);
});

test("the column that speaks against a success gives the reason", async () => {
  expect((await recordOf(csv("status,conclusion", "completed,failure")))!.reason).toBe('"conclusion" is "failure".');
  expect((await recordOf(csv("status,error", "completed,disk full")))!.reason).toBe("disk full");
});

test.each([
  [csv("status,verdict", "completed,FAILED"), "verdict"],
  [csv("status,build_result", "completed,degraded"), "build_result"],
  [csv("status,last_exit_status", "completed,137"), "last_exit_status"],
  [csv("status,result", "completed,see the log"), "result"],
  [json({ status: "completed", details: { steps: [{ exit_code: 1 }] } }), "details"],
])("%j is refused until a person says what %s means", async (file, header) => {
  await expect(read(file)).rejects.toMatchObject({ errors: [{ path: expect.stringContaining(`column "${header}"`) }] });
  expect((await recordOf(file, { mapping: { [header]: null } }))!.status).toBe("succeeded");
});

test("a column that is mapped to the outcome is read", async () => {
  const file = csv("status,verdict", "completed,FAILED");
  expect((await recordOf(file, { mapping: { verdict: "outcome" } }))!.status).toBe("failed");
});

test("a word for the end, with nothing beside it, is refused, and so is a status with no word", async () => {
  await expect(read(csv("status", "Finished"))).rejects.toThrow("only that the run ended");
  await expect(read(json({ status: { phase: 3 } }))).rejects.toThrow("This word is not known");
});
