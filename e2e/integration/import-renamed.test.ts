import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/server";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const upload = (raw: string, to = server) => to.ok("POST", "/imports", { raw });
const rename = (job: string, name: string) => server.ok("POST", `/jobs/${job}/rename`, { body: { name } });
const archive = (job: string) => server.ok("POST", `/jobs/${job}/archive`, { body: { reason: "Retired" } });
async function exported(job: string, from = server) {
  const headers = { authorization: `Bearer ${from.adminToken}` };
  return (await fetch(`${from.url}/api/v1/records/export?job=${job}&format=jsonl`, { headers })).text();
}

test("rows under a job's former and present names are one job's, in its time zone", async () => {
  const header = "Job,Period,Started,Status\n";
  await server.ok("PUT", "/jobs/nihgtly", { body: { schedule: { cron: "0 9 1 1 *", timeZone: "Asia/Tokyo" } } });
  await upload(`${header}nihgtly,p,2026-10-03 09:00,failed`);
  await rename("nihgtly", "nightly");

  const rows = [
    "nihgtly,p,2026-10-03 09:00,failed",
    "nightly,p,2026-10-03 09:00,failed",
    "nihgtly,p,2026-10-03 09:30,succeeded",
    "nightly,q,2026-10-04 09:00,succeeded",
  ];
  const answer = await upload(header + rows.join("\n"));
  expect(answer).toMatchObject({ accepted: 2, duplicates: 2, warnings: [expect.stringContaining("no run ID")] });
  expect(await periodOf(server, "nightly", "p").records()).toHaveLength(2);
  expect((await server.ok("GET", "/jobs")).items.map(({ name }: any) => name)).not.toContain("nihgtly");
});

test("the export of a renamed and archived job is whole, and one from before the rename adds nothing", async () => {
  await upload("Job,Period,Run ID,Status,Artifact size\nold,p,1,succeeded,2048\nold,q,2,succeeded,4096");
  const before = await exported("old");
  await rename("old", "new");
  await archive("new");
  const after = await exported("old");
  expect(
    after
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { job: "new", artifact: { bytes: 2048 } },
    { job: "new", artifact: { bytes: 4096 } },
  ]);
  expect(await upload(before)).toEqual({ accepted: 0, duplicates: 2, warnings: [] });
  expect((await server.ok("GET", "/jobs/new")).archive).not.toBeNull();

  const other = await startServer();
  onTestFinished(other.stop);
  expect((await upload(after, other)).accepted).toBe(2);
  expect(await exported("new", other)).toBe(after);
});

test("history is added to an archived job, and only a stop brings it back", async () => {
  const row = (period: string, status: string) => `Job,Period,Run ID,Status\nretired,${period},1,${status}`;
  await upload(row("p", "succeeded"));
  await archive("retired");
  expect((await upload(row("q", "succeeded"))).warnings).toEqual([expect.stringContaining("is archived")]);
  expect((await server.ok("GET", "/jobs/retired")).archive).not.toBeNull();
  await upload(row("r", "failed"));
  expect((await server.ok("GET", "/jobs/retired")).archive).toBeNull();
  expect(await periodsOf(server, "retired")).toHaveLength(3);
});

test("a crontab line follows its job's rename, and gets a new job once that is deleted", async () => {
  const send = async (crontab: string) =>
    (await server.ok("POST", "/crontabs", { body: { crontab, timeZone: "UTC" } })).jobs[0];
  const line = "0 9 1 1 * /srv/tidy.sh";
  await rename((await send(line)).name, "sweep");
  expect(await send(line)).toMatchObject({ name: "sweep", status: "known" });
  expect(await send("0 8 1 1 * /srv/tidy.sh")).toMatchObject({ name: "tidy-2", status: "new" });
  await archive("sweep");
  await server.ok("DELETE", "/jobs/sweep");
  expect(await send(line)).toMatchObject({ name: "tidy", status: "new" });
});

test("a Healthchecks check follows its job's rename, and no other takes the former name", async () => {
  const send = async (digit: string) => {
    const checks = [{ name: "pinged", grace: 60, timeout: 3600, unique_key: digit.repeat(40) }];
    return (await server.ok("POST", "/imports/healthchecks", { body: { checks } })).checks[0];
  };
  await rename((await send("1")).job, "poller");
  expect(await send("1")).toMatchObject({ job: "poller", action: "known" });
  expect(await send("2")).toMatchObject({ job: "pinged (2)", action: "add" });
});
