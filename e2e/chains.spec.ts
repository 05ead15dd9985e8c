import type { Page } from "@playwright/test";
import { jobPath, newPlanPath, planPath } from "@/lib/protocol/links";
import { button, expect, expectAccessible, live, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { answer, checklistItem, decisionUrl, PERIOD, report, verdict } from "./support/browser-decision";
import { periodOf, periodsOf } from "./support/stops";

const server = serverForThisFile();
const PHONE = { width: 375, height: 720 };

const define = (job: string, body: object = {}) => server.ok("PUT", jobPath(job), { body });
const start = (job: string) => server.ok("POST", "/leases", { body: { job, period: PERIOD, runId: "cron" } });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const drawing = (page: Page) => page.getByRole("region", { name: "Chain" });
const recovery = (job: string) => newPlanPath({ job, from: PERIOD, to: PERIOD, downstream: true });

/** Two extracts, a load and two reports. The first extract has failed, and the starts after it were refused. */
async function stoppedChain(prefix: string) {
  const named = (job: string) => `${prefix}-${job}`;
  const [orders, customers, load] = [named("orders"), named("customers"), named("load")];
  const [revenue, regions] = [named("revenue"), named("regions")];
  for (const job of [orders, customers]) await define(job);
  await define(load, { needs: [orders, customers] });
  for (const job of [revenue, regions]) await define(job, { needs: [load] });
  await report(server, orders, { status: "failed", failedStage: "fetch", reason: "wrong password" });
  await report(server, customers, { status: "succeeded" });
  for (const job of [load, revenue, regions]) await start(job);
  return { orders, customers, load, revenue, regions };
}

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("a stopped chain is one row in Triage and one line on the wall", async ({ page }) => {
  const { orders, load } = await stoppedChain("one");
  await visit(page, server.url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("1 stop needs a decision");
  const rows = page.getByRole("table", { name: "Open stops" }).locator("tbody tr");
  await expect(rows).toHaveText([new RegExp(`${orders}.*3 jobs are waiting for this`)]);
  await expect(link(page, "Recover the chain")).toHaveAttribute("href", recovery(orders));
  await expectAccessible(page);

  await visit(page, `${server.url}/?job=${load}`);
  await expect(rows).toHaveText([/Waiting for a job that stopped/]);

  await page.goto(`${server.url}/wall`);
  await expect(page.locator("[data-stop]")).toHaveText([new RegExp(`${orders}.*3 jobs waiting`)]);
  await expect(page.locator("[data-tile=waiting]")).toHaveCount(3);
});

test("Triage and the wall do not say that all is well while the chain only waits", async ({ page }) => {
  const root = periodOf(server, "one-orders", PERIOD);
  await root.answer({ not_running: "yes", input_ready: "yes" });
  expect((await root.post("/resumes", { fromStage: "fetch" })).status).toBe(201);

  await visit(page, server.url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("3 periods are waiting to run");
  await expect(page.getByText("Nothing needs you")).toBeHidden();
  await page.goto(`${server.url}/wall`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("3 jobs are waiting to run");
});

test("a waiting report leads to the root, whose next step is the whole chain", async ({ page }) => {
  const { orders, load, revenue } = await stoppedChain("root");
  await page.setViewportSize(PHONE);
  await visit(page, decisionUrl(server, revenue));
  await expect(verdict(page)).toHaveText("Waiting");
  await expect(link(page, `${load} · ${PERIOD}`)).toBeVisible();
  await expect(link(page, "Recover the chain")).toBeHidden();
  await expect(checklistItem(page, "not_running")).toBeHidden();
  await expectAccessible(page);

  await link(page, `${orders} · ${PERIOD}`).click();
  await expect(page.getByText("3 jobs are waiting for this")).toBeVisible();
  await expect(link(page, "Recover the chain")).toBeInViewport();
  await answer(page, { not_running: "Yes", input_ready: "Yes" });
  const gate = page.locator("[data-gate]");
  await expect(gate).toContainText("If you resume only this job, 3 waiting jobs stay stopped.");
  await expect(gate.getByRole("link")).toHaveAttribute("href", recovery(orders));
  await expectAccessible(page);
});

test("both pages draw the chain, which follows the other jobs and works by keyboard", async ({ page }) => {
  const { orders, customers, load, revenue, regions } = await stoppedChain("drawn");
  await page.setViewportSize(PHONE);
  const boxes = drawing(page).getByRole("link");
  const box = (job: string) => drawing(page).getByRole("link", { name: new RegExp(`^${job}`) });
  for (const url of [server.url + jobPath(load), decisionUrl(server, load)]) {
    await visit(page, url);
    await expect(boxes).toHaveCount(5);
    await expect(drawing(page).locator("[data-edge]")).toHaveCount(4);
    await expect(box(orders)).toHaveAccessibleName(`${orders} Stopped at input`);
    await expect(box(load)).toHaveAccessibleName(`${load} Waiting Needs ${orders}, ${customers}.`);
    await expect(box(load)).toHaveAttribute("aria-current", "true");
    await drawing(page).scrollIntoViewIfNeeded();
    for (const job of [orders, customers, load, revenue, regions]) await expect(box(job)).toBeInViewport({ ratio: 1 });
    await expectAccessible(page);
  }

  await periodOf(server, regions, PERIOD).post("/closures", { as: "skipped" });
  await expect(box(regions)).toContainText("Closed", { timeout: 15_000 });
  await box(load).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`job=(${revenue}|${regions})`));
});

test("a chain of forty long names scrolls inside its card, to the page's own job", async ({ page }) => {
  const jobs = Array.from(
    { length: 39 },
    (_, at) => `${at % 2 ? "倉庫別の在庫集計レポート" : "unbroken".repeat(9)}${at}`,
  );
  await define("fan");
  for (const job of jobs) await define(job, { needs: ["fan"] });
  await define("fan-end", { needs: jobs });
  await page.setViewportSize(PHONE);
  await visit(page, server.url + jobPath("fan-end"));
  await expect(drawing(page).getByRole("link")).toHaveCount(41);
  await drawing(page).scrollIntoViewIfNeeded();
  await expect(drawing(page).locator("[aria-current]")).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
});

test("a skipped upstream is asked about, and a run that came too early offers a redo", async ({ page }) => {
  const { orders, load, revenue } = await stoppedChain("skipped");
  await periodOf(server, orders, PERIOD).post("/closures", { as: "skipped" });
  await visit(page, decisionUrl(server, load));
  await expect(verdict(page)).toHaveText("On hold");
  await answer(page, { not_running: "Yes" });
  await expect(checklistItem(page, "upstream_ready")).toContainText(`${orders} · ${PERIOD} Skipped or paused`);

  await report(server, revenue, { runId: "unleased", status: "succeeded" });
  await visit(page, decisionUrl(server, revenue));
  await expect(verdict(page)).toHaveText("Input may be stale");
  const redo = newPlanPath({ job: revenue, from: PERIOD, to: PERIOD, redo: true });
  await expect(link(page, "Redo")).toHaveAttribute("href", redo);
  await expectAccessible(page);
});

test("a stopped plan is linked from Triage, the job, its periods, the audit log and the shift report", async ({
  page,
}) => {
  const { orders, load } = await stoppedChain("planned");
  const request = { job: orders, from: PERIOD, to: PERIOD };
  const { revision, checklist } = await server.ok("GET", "/plans/preview", {
    query: { ...request, downstream: "true" },
  });
  const confirmed = checklist.map(({ item }: { item: string }) => item);
  const body = { ...request, downstream: true, revision, confirmed, reason: "The password is renewed." };
  const { id } = await server.ok("POST", "/plans", { body });
  await server.ok("POST", `/plans/${id}/stop`, { body: {} });

  await signInAs(page, server, "lead");
  await page.setViewportSize(PHONE);
  for (const path of ["/", jobPath(load)]) {
    await visit(page, server.url + path);
    await expect(page.locator("[data-plan=stopped]")).toContainText("0 of 4 steps done");
    await expect(link(page, `Recovery from ${orders}`)).toHaveAttribute("href", planPath(id));
    await expectAccessible(page);
  }
  await visit(page, decisionUrl(server, load));
  await expect(link(page, "Open the plan")).toHaveAttribute("href", planPath(id));
  for (const path of ["/audit", "/shift"]) {
    await visit(page, server.url + path);
    const entry = page.getByRole("row").filter({ hasText: "started a plan" });
    await expect(entry).toContainText("The password is renewed.");
    await expect(entry.getByRole("link", { name: "See the plan" })).toHaveAttribute("href", planPath(id));
    await expectAccessible(page);
  }
});

test("five missed days are offered as one backfill, in Triage and on the job's page", async ({ page }) => {
  const slot = new Date(Date.now() - 3 * 3_600_000);
  const schedule = { cron: `0 ${slot.getUTCHours()} * * *`, timeZone: "UTC" };
  await define("missed", { schedule, period: { unit: "day" }, since: new Date(Date.now() - 5 * 86_400_000) });
  await expect.poll(() => periodsOf(server, "missed")).toHaveLength(5);
  const days = (await periodsOf(server, "missed")).map(({ period }) => period);
  const backfill = newPlanPath({ job: "missed", from: days[0], to: days[4] });

  for (const path of ["/", jobPath("missed")]) {
    await visit(page, server.url + path);
    await expect(link(page, "Backfill 5 missed periods")).toHaveAttribute("href", backfill);
  }
  await expect(link(page, "Backfill")).toHaveAttribute("href", backfill);
  await expect(link(page, "Run now")).toHaveAttribute("href", newPlanPath({ job: "missed" }));

  await signInAs(page, server, "viewer");
  await page.reload();
  await live(page);
  await expect(page.getByText(/^No start was recorded for 5 periods/)).toBeVisible();
  await expect(page.getByRole("link", { name: /Backfill|Run now/ })).toHaveCount(0);
});

test("the form saves what a job needs, and keeps what was typed when that makes a circle", async ({ page }) => {
  for (const job of ["first", "second"]) await define(job);
  async function need(job: string, needed: string) {
    await visit(page, `${server.url}${jobPath(job)}?tab=settings`);
    await button(page, "Add a job that it needs").click();
    await expect(page.getByLabel("Needed job 1", { exact: true })).toBeFocused();
    await expect(page.locator(`datalist option[value=${needed}]`)).toBeAttached();
    await expect(page.locator(`datalist option[value=${job}]`)).toHaveCount(0);
    await page.keyboard.type(needed);
    await page.getByLabel("Wait for them at most").fill("600");
    await button(page, "Save settings").click();
  }

  await need("second", "first");
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(await server.ok("GET", "/jobs/second")).toMatchObject({ needs: ["first"], waitSeconds: 600 });
  await page.getByRole("tab", { name: "Connect" }).click();
  await expect(page.getByText("--job second --needs first --wait 600")).toBeVisible();

  await need("first", "second");
  await expect(page.locator("main").getByRole("alert")).toContainText(/circle/);
  await expect(page.getByLabel("Needed job 1", { exact: true })).toHaveValue("second");
  expect((await server.ok("GET", "/jobs/first")).needs).toEqual([]);
  await expectAccessible(page);
});

test("a host's change to what a job needs is shown in words until a person accepts it", async ({ page }) => {
  for (const job of ["source", "reader"]) await define(job);
  const body = { needs: ["source"], waitSeconds: 7200 };
  await server.ok("PUT", "/jobs/reader", { token: await server.jobToken(), body });
  await visit(page, server.url + jobPath("reader"));
  await expect(page.getByRole("row", { name: "Needs No other job source" })).toBeVisible();
  await expect(page.getByRole("row", { name: "Longest wait for other jobs 1 h 2 h" })).toBeVisible();
  await button(page, "Accept the change").click();
  await expect(page.getByRole("region", { name: "Dependencies" }).getByRole("link")).toHaveText(["source"]);
});
