import type { Page } from "@playwright/test";
import {
  button,
  clockedServerForThisFile,
  expect,
  expectAccessible,
  signInAs,
  throughDialog,
  visit,
} from "./support/browser";
import { test } from "./support/browser-host";

const server = clockedServerForThisFile();
test.use({ timezoneId: "UTC" });
test.beforeEach(({ page }) => signInAs(page, server, "admin"));

const HOUR = 3_600_000;
const iso = (time: number) => new Date(time).toISOString();
const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const record = (job: string, body: object) => server.ok("POST", "/records", { body: { job, runId: "a", ...body } });

test("a job is renamed while its host keeps the old name, and no period runs twice", async ({ page, newHost }) => {
  const host = await newHost(server);
  host.write("work.sh", '#!/bin/sh\necho "$RESUMEGATE_PERIOD" >> done\nwhile [ -e hold ]; do sleep 0.1; done\n');
  const line = "resumegate run --job bakcup --cron '0 * * * *' --time-zone UTC -- ./work.sh";
  const nextHour = () => server.clock.set((Math.floor(server.clock.now() / HOUR) + 1) * HOUR + 1000);
  const periodsDone = () => host.read("done").trim().split("\n");
  await nextHour();
  expect(await host.sh(line)).toBe(0);
  await nextHour();
  host.write("hold", "");
  const running = host.sh(line);
  await expect.poll(periodsDone).toHaveLength(2);

  const name = "夜間 backup/東京";
  await visit(page, `${server.url}/jobs/bakcup`);
  await throughDialog(button(page, "Rename…"), { "New name": name });
  await expect(heading(page)).toHaveText(name);
  await expect(page).toHaveURL(`${server.url}/jobs/${encodeURIComponent(name)}`);
  await expect(page.getByText("Formerly bakcup.")).toBeVisible();

  // Another host has nothing on its own disk to go by, under either name.
  const other = await newHost(server);
  other.write("work.sh", `#!/bin/sh\necho "$RESUMEGATE_PERIOD" >> "${host.home}/done"\n`);
  const startEverywhere = async () => {
    for (const start of [line, line.replace("bakcup", `'${name}'`)]) for (const on of [host, other]) await on.sh(start);
  };
  await other.sh(line);
  await host.sh("rm hold");
  expect(await running).toBe(0);
  await startEverywhere();
  await nextHour();
  await startEverywhere();

  const { items } = await server.ok("GET", "/periods", { query: { job: name } });
  expect(items.map(({ state }) => state)).toEqual(["ok", "ok", "ok"]);
  expect(periodsDone()).toEqual(items.map(({ period }) => period).sort());
  await visit(page, `${server.url}/jobs?q=bakcup`);
  await expect(page.locator("[data-row-link]")).toHaveText([name]);
  await visit(page, `${server.url}/jobs/bakcup?tab=settings`);
  await expect(page).toHaveURL(`${server.url}/jobs/${encodeURIComponent(name)}?tab=settings`);
});

test("a name that is taken is refused, and someone else's rename takes away nothing that was typed", async ({
  page,
}) => {
  for (const job of ["first", "second"]) await server.ok("PUT", `/jobs/${job}`, { body: {} });
  await visit(page, `${server.url}/jobs/first?tab=settings`);
  await button(page, "Rename…").click();
  await page.getByLabel("New name").fill("second");
  await button(page, "Rename").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("second");
  await button(page, "Cancel").click();

  await page.getByLabel("Owner").fill("Billing");
  await server.ok("POST", "/jobs/first/rename", { body: { name: "third" } });
  await expect(heading(page)).toHaveText("third");
  await button(page, "Save settings").click();
  await expect(page.getByRole("link", { name: "Billing" })).toBeVisible();
});

test("a job is archived once its stop is settled, comes back marked, and is deleted by its name", async ({ page }) => {
  await server.ok("PUT", "/jobs/retired", { body: {} });
  await record("retired", { period: "1", status: "failed", failedStage: "fetch" });
  await visit(page, `${server.url}/jobs/retired`);
  await button(page, "Archive…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("link", { name: "Go to the stop" })).toHaveAttribute("href", "/?job=retired");
  await expect(dialog.getByLabel("Reason")).toBeHidden();
  await expect(button(dialog, "Archive")).toBeHidden();
  await expectAccessible(page);
  const key = { job: "retired", period: "1" };
  const { version } = await server.ok("GET", "/decision", { query: key });
  await server.ok("POST", "/closures", { body: { ...key, version, as: "skipped", reason: "Not needed" } });
  await dialog.getByLabel("Reason").fill("Replaced by the warehouse");
  await button(dialog, "Archive").click();
  await expect(page.getByText("This job is archived")).toBeVisible();
  await expect(page.getByRole("link", { name: "Run now" })).toHaveCount(0);

  await record("retired", { period: "2", runId: "b", status: "succeeded" });
  await expect(page.getByText("This job is back from the archive")).toBeVisible();
  await visit(page, `${server.url}/jobs?status=returned`);
  await expect(page.getByRole("row", { name: /retired/ })).toContainText("Back from the archive");
  await page.getByRole("link", { name: "retired", exact: true }).click();
  await button(page, "Keep it active").click();
  await expect(page.getByText("This job is back from the archive")).toBeHidden();

  await throughDialog(button(page, "Archive…"), { Reason: "Now it is off" });
  await button(page, "Delete…").click();
  await dialog.getByRole("textbox").fill("retire");
  await expect(button(dialog, "Delete the job")).toBeDisabled();
  await dialog.getByRole("textbox").fill("retired");
  await button(dialog, "Delete the job").click();
  await expect(heading(page)).toHaveText("Jobs");
  expect((await server.api("GET", "/jobs/retired")).status).toBe(404);
});

test("a responder can unarchive a job, but not delete it", async ({ page }) => {
  await server.ok("PUT", "/jobs/shelved", { body: {} });
  await server.ok("POST", "/jobs/shelved/archive", { body: { reason: "For now" } });
  await signInAs(page, server, "responder");
  await visit(page, `${server.url}/jobs/shelved`);
  await expect(button(page, "Delete…")).toHaveCount(0);
  await button(page, "Unarchive").click();
  await expect(button(page, "Archive…")).toBeVisible();
});

test("a pause is planned, shown and cancelled", async ({ page }) => {
  await server.ok("PUT", "/jobs/moving", { body: {} });
  await visit(page, `${server.url}/jobs/moving`);
  const times = { "From (optional)": "2099-03-01T22:00", "Until (optional)": "2099-03-02T06:00" };
  await throughDialog(button(page, "Pause…"), { Reason: "Maintenance", ...times });
  await expect(page.getByText(/paused from 2099-03-01 22:00.* until 2099-03-02 06:00/)).toBeVisible();
  expect((await server.ok("GET", "/jobs/moving")).paused).toBe(false);
  await expectAccessible(page);
  await button(page, "Cancel the planned pause").click();
  await expect(page.getByText("A pause is planned")).toBeHidden();
  expect((await server.ok("GET", "/jobs/moving")).plannedPause).toBeNull();
});

test("an hourly job's figures are of the whole range, and every period in it can be reached", async ({ page }) => {
  await server.ok("PUT", "/jobs/hourly", { body: {} });
  const now = server.clock.now();
  const run = (hoursAgo: number, minutes: number, more = {}) => {
    const start = now - hoursAgo * HOUR;
    const times = { startedAt: iso(start), lastSeenAt: iso(start + minutes * 60_000) };
    return record("hourly", { period: `h${hoursAgo}`, runId: `${hoursAgo}`, status: "succeeded", ...times, ...more });
  };
  await Promise.all(Array.from({ length: 130 }, (_, at) => run(at + 1, 1)));
  await run(24 * 20, 30);
  await run(24 * 60, 45, { status: "failed", failedStage: "fetch" });

  await visit(page, `${server.url}/jobs/hourly`);
  const history = page.getByRole("region", { name: "History" });
  await expect(history).toContainText(/Periods131.*Success rate100%.*Longest run30 min/);
  await expect(history).toContainText(iso(now).slice(0, 10));
  await expectAccessible(page);
  const periods = page.getByRole("region", { name: "Periods", exact: true });
  await button(periods, "Next").click();
  await expect(periods).toContainText("61 to 120 of 131");
  await button(periods, "Next").click();
  await expect(periods.locator("[data-row-link]").last()).toHaveText("h480");

  await history.getByText(/90 days/).click();
  await expect(history).toContainText(/Periods132.*Longest run45 min/);
  await periods.getByLabel("Only those that had a stop").check();
  await expect(periods.locator("[data-row-link]")).toHaveText(["h1440"]);

  const day = iso(now - 480 * HOUR).slice(0, 10);
  await visit(page, `${server.url}/jobs/hourly?from=${day}&to=${day}`);
  await expect(periods.locator("[data-row-link]")).toHaveText(["h480"]);
});

test("a job that last ran long ago opens on a range that has its runs", async ({ page }) => {
  await record("dormant", { period: "old", status: "succeeded", startedAt: iso(server.clock.now() - 9000 * HOUR) });
  await visit(page, `${server.url}/jobs/dormant`);
  await expect(page.locator("[data-row-link]")).toHaveText(["old"]);
});

test("Connect makes a ping address, whose curl line reports the command's result", async ({ page, newHost }) => {
  const host = await newHost(server);
  await server.ok("PUT", "/jobs/pinged", { body: { stages: [{ name: "run", kind: "save" }] } });
  await visit(page, `${server.url}/connect?job=pinged`);
  await page.getByRole("link", { name: /use a ping address/ }).click();
  await throughDialog(page.locator("#ping").getByRole("button"));
  const line = await page.locator("#ping pre", { hasText: "curl" }).innerText();
  for (const status of [0, 3]) {
    host.write("your-job.sh", `#!/bin/sh\nexit ${status}\n`);
    await host.sh(line);
    await server.clock.skip(2);
  }
  await expect(page.getByText("The job is connected.")).toBeVisible();
  const { items } = await server.ok("GET", "/periods", { query: { job: "pinged" } });
  expect(items.map(({ state }) => state).sort()).toEqual(["ok", "unknown"]);
});

test("on a Japanese page, the form's errors are in Japanese and name each field by its label", async ({ page }) => {
  await server.ok("PUT", "/jobs/mistyped", { body: { schedule: { cron: "0 9 * * *", timeZone: "UTC" } } });
  await page.context().addCookies([{ name: "resumegate-locale", value: "ja", url: server.url }]);
  await visit(page, `${server.url}/jobs/mistyped?tab=settings`);
  await page.getByLabel("手順書のURL").fill("javascript:alert(1)");
  await page.getByLabel("タグ", { exact: true }).fill("長".repeat(51));
  await page.getByLabel("無応答の上限").fill("0");
  await button(page, "設定を保存").click();
  const errors = page.getByRole("main").getByRole("alert").getByRole("listitem");
  await expect(errors).toHaveText([/^手順書のURL: /, /^無応答の上限（秒）: /, /^タグ: /]);
  await page.getByLabel("cron式").fill("99 9 * * *");
  await expect(errors.first()).toHaveText(/^cron式: /);
  for (const text of await errors.allInnerTexts()) expect(text).not.toMatch(/[a-z]{2,} [a-z]{2,} [a-z]{2,}/i);
  await expect(page.getByLabel("手順書のURL")).toHaveAttribute("aria-invalid", "true");
});
