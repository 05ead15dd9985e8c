import { button, expect, expectAccessible, live, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { report, savedNotNotified } from "./support/browser-decision";
import { MAILER_FAILED, mailer, runningBatch } from "./support/reported-batch";

const server = serverForThisFile();
const FAILED_EARLY = { status: "failed", failedStage: "fetch" };
const rowNames = (page) => page.locator("[data-row-link]");

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("after an outage, stops that wrote nothing are skipped at once, but for those unticked", async ({ page }) => {
  await savedNotNotified(server, "outage-wrote");
  for (const job of ["outage-a", "outage-b"]) {
    for (const period of ["p1", "p2"]) await report(server, job, { ...FAILED_EARLY, period });
  }
  await visit(page, `${server.url}/?q=outage`);
  await expect(rowNames(page)).toHaveCount(3);
  await expect(page.getByRole("link", { name: "1 more stop" })).toHaveCount(2);

  await button(page, "Skip many…").click();
  await page.getByLabel("outage-b p2").uncheck();
  await expect(page.getByRole("dialog")).not.toContainText("outage-wrote");
  await page.getByLabel("Reason").fill("The warehouse was down");
  await button(page, "Skip 3 stops").click();
  await expect(page.getByText("Skipped 3 stops.")).toBeVisible();
  await button(page, "Done").click();
  await expect(rowNames(page)).toHaveText(["outage-wrote 2026-10-02", "outage-b p2"]);
});

test("a new stop appears by itself and is counted in the tab's title", async ({ page }) => {
  await report(server, "earlier", FAILED_EARLY);
  await visit(page, server.url);
  const before = Number(/^\((\d+)\)/.exec(await page.title())![1]);
  await report(server, "arrives-live", FAILED_EARLY);
  await expect(page.getByRole("link", { name: /arrives-live/ })).toBeVisible();
  await expect(page).toHaveTitle(`(${before + 1}) Triage · Resumegate`);
});

test("filters and order live in the address", async ({ page }) => {
  await savedNotNotified(server, "view-saved");
  await report(server, "view-fresh", FAILED_EARLY);
  await report(server, "view-old", {
    ...FAILED_EARLY,
    startedAt: "2020-01-01T00:00:00Z",
    lastSeenAt: "2020-01-01T00:01:00Z",
  });
  await visit(page, `${server.url}/?q=view-`);
  await button(page, "Job and period").click();
  await expect(rowNames(page)).toHaveText([/view-fresh/, /view-old/, /view-saved/]);
  await button(page, /Stopped at input/).click();
  await expect(rowNames(page)).toHaveText([/view-fresh/, /view-old/]);
  await button(page, "Last night").click();
  await expect(rowNames(page)).toHaveText([/view-fresh/]);

  await visit(page, page.url());
  await expect(rowNames(page)).toHaveText([/view-fresh/]);
  await page.getByRole("searchbox").fill("no such job");
  await expect(page.getByText("No stop matches")).toBeVisible();
});

test("language, time zone and theme are switched at once and remembered", async ({ page }) => {
  const schedule = { cron: "0 9 * * *", timeZone: "Asia/Tokyo" };
  await server.ok("PUT", "/jobs/zoned", { body: { schedule, period: { unit: "day" }, since: "9000-01-01T00:00:00Z" } });
  await report(server, "zoned", { ...FAILED_EARLY, period: "2020-01-06", startedAt: "2020-01-06T00:00:00Z" });
  await visit(page, `${server.url}/jobs/zoned`);
  const start = page.locator("tbody time");
  await expect(start).toHaveText("2020-01-06 09:00 UTC+9");

  await button(page, /Account and display/).click();
  await page.getByRole("radio", { name: "UTC" }).check();
  await expect(start).toHaveText("2020-01-06 00:00 UTC");
  for (const name of ["Mine", "Dark", "日本語"]) await page.getByRole("radio", { name }).check();
  await visit(page, page.url());
  await expect(start).toHaveText("2020-01-06 01:00 UTC+1");
  await expect(page.locator("tbody").first()).toContainText("入力取得で止まった");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 15, 18)");
});

test("while the server is away the page says so loudly, and then it catches up alone", async ({ page }) => {
  await report(server, "before-restart", FAILED_EARLY);
  await visit(page, server.url);
  // A page reads itself again as it goes live. If the kill cut that short, the browser would show its own error page.
  await page.waitForFunction(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("_rsc")));
  await server.kill();
  const banner = page.getByText("The connection to the server was lost");
  await expect(banner).toBeVisible();
  await expect(page.getByRole("main")).toHaveCSS("filter", "grayscale(1)");

  await server.restart();
  await report(server, "after-restart", FAILED_EARLY);
  await live(page);
  await expect(page.getByRole("link", { name: /after-restart/ })).toBeVisible();
  await expect(banner).toBeHidden();
});

test("a batch shows its progress while it runs and its counts once it stops, on triage, its job's page and the wall", async ({
  page,
}) => {
  const batch = await runningBatch(server, 100, 500);
  const pages = [`/?q=${encodeURIComponent(batch.key.job)}`, batch.jobPath, "/wall"];
  const counts = page.locator("[data-items]").first();
  for (const [position, path] of pages.entries()) {
    const sent = 101 + position;
    await page.goto(server.url + path);
    await expect(counts).toHaveText(`${sent - 1} of 500`);
    await batch.tell(mailer.tries("done", sent));
    await expect(counts).toHaveText(`${sent} of 500`);
    await expect(counts.getByRole("progressbar")).toHaveAttribute("aria-valuenow", String(sent));
    await expectAccessible(page);
  }
  await batch.stop(104);
  for (const path of pages) {
    await page.goto(server.url + path);
    await expect(counts).toHaveText("103 sent, 1 in doubt, 396 not tried");
    await expect(page.getByText("Not recorded")).toBeHidden();
    expect(await page.content()).not.toContain("customer");
    await expectAccessible(page);
  }
});

test("a running batch shows its progress beside an older stop of the same job", async ({ page }) => {
  const batch = await runningBatch(server, 100, 500);
  await batch.record({ period: "2026-09-02", runId: "older", ...MAILER_FAILED });
  // One keyed effect is no batch, so this later run does not take the batch's place.
  await batch.record({
    period: "2026-11-02",
    runId: "later",
    status: "running",
    effects: [{ stage: "mail", key: "summary", state: "unknown" }],
  });
  const atWork = page.locator("[data-at-work]");
  for (const [position, path] of [`/?job=${encodeURIComponent(batch.key.job)}`, "/wall"].entries()) {
    await page.goto(server.url + path);
    await expect(atWork).toHaveText(`2026-10-02 is running${100 + position} of 500`);
    await batch.tell(mailer.tries("done", 101 + position));
    await expect(atWork.getByRole("progressbar")).toHaveAttribute("aria-valuenow", String(101 + position));
    await expectAccessible(page);
  }
  await batch.stop(103);
  await expect(atWork).toBeHidden();
});
