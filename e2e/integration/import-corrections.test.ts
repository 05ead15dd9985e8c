import { expect, test } from "vitest";
import { periodOf, useServer } from "../support/stops";

const server = useServer();
const HEADER = "Job,Period,Run ID,Status,Started,Last seen\n";
const row = (job: string, status: string, lastSeen = "") =>
  `${job},2026-10-02,1,${status},2026-10-03T09:00Z,${lastSeen}\n`;
const mustVoid = (id: string) => server.ok("POST", `/records/${id}/void`, { body: { reason: "Corrected" } });

async function upload(rows: string, name?: string) {
  const reply = await fetch(
    `${server.url}/api/v1/imports?${new URLSearchParams({ detail: "true", ...(name && { name }) })}`,
    {
      method: "POST",
      headers: { authorization: `Bearer ${server.adminToken}` },
      body: HEADER + rows,
    },
  );
  return JSON.parse((await reply.text()).trim().split("\n").at(-1)!).result;
}

test.each([
  ["voided", "", true],
  ["timed", "2026-10-03T09:04Z", true],
  ["left standing", "", false],
])("a stop that was corrected and %s returns when its row is put back", async (job, lastSeen, voided) => {
  const period = periodOf(server, job, "2026-10-02");
  await upload(row(job, "failed", lastSeen));
  const [first] = await period.records();
  await upload(row(job, "succeeded", lastSeen));
  if (voided) await mustVoid(first.id);
  expect(await period.verdict()).toBe("ok/reported");

  const { corrections } = await upload(row(job, "failed", lastSeen));
  expect(await period.verdict()).toMatch(/^unknown/);
  expect(corrections).toMatchObject([{ changes: [{ field: "status", from: "succeeded", to: "failed" }] }]);
  expect((await upload(row(job, "failed", lastSeen))).accepted).toBe(0);
  await mustVoid(corrections[0].recordId);
  expect((await upload(row(job, "succeeded", lastSeen))).accepted).toBe(0);
  expect(await period.verdict()).toMatch(/^unknown/);
});

test("a void outlasts an import of the same sheet, and a responder can undo it", async () => {
  const period = periodOf(server, "undone", "2026-10-02");
  await upload(row("undone", "failed"));
  const [{ id }] = await period.records();
  await mustVoid(id);
  expect((await upload(row("undone", "failed"))).accepted).toBe(0);

  const unvoid = async (role: "viewer" | "responder") => {
    const { token } = await server.person(role);
    return (await server.api("POST", `/records/${id}/unvoid`, { token, body: { reason: "It was right" } })).status;
  };
  expect([await unvoid("viewer"), await unvoid("responder"), await unvoid("responder")]).toEqual([403, 200, 409]);
  expect(await period.verdict()).toMatch(/^unknown/);
  expect(await period.history()).toEqual(["record.voided", "record.unvoided"]);
});

test("a row whose job's name is corrected offers to void the old record, and another job's sheet does not", async () => {
  const alike = (job: string) => row(job, "failed", "2026-10-03T09:30Z");
  await upload(alike("nihgtly"));
  expect((await upload(alike("nightly"))).corrections).toMatchObject([
    { job: "nihgtly", changes: [{ field: "job", from: "nihgtly", to: "nightly" }] },
  ]);
  expect((await upload(alike("nightly") + alike("nihgtly"))).corrections).toEqual([]);
  expect((await upload(alike("weekly"), "weekly.csv")).corrections).toEqual([]);
  expect((await upload(alike("weekly-2"), "other.csv")).corrections).toEqual([]);
  expect((await upload(alike("payroll"), "weekly.csv")).corrections).toMatchObject([{ job: "weekly" }]);
});
