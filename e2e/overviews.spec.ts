import type { Page } from "@playwright/test";
import { jobPath } from "@/lib/protocol/links";
import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { PERIOD, report } from "./support/browser-decision";
import { periodOf } from "./support/stops";

const server = serverForThisFile();
const CAUSE = "The shop's database refused the connection, because the password of the account has expired";

const rowsOf = (page: Page, name: string) => page.getByRole("region", { name }).locator("tbody tr");

/** One stop that two jobs wait for, and one that was skipped. */
test.beforeAll(async () => {
  for (const job of ["orders", "cleanup"]) await server.ok("PUT", jobPath(job), { body: {} });
  for (const job of ["load", "revenue"]) await server.ok("PUT", jobPath(job), { body: { needs: ["orders"] } });
  for (const job of ["orders", "cleanup"])
    await report(server, job, { status: "failed", failedStage: "fetch", reason: CAUSE });
  for (const job of ["load", "revenue"])
    await server.ok("POST", "/leases", { body: { job, period: PERIOD, runId: "cron" } });
  await periodOf(server, "cleanup", PERIOD).post("/closures", { as: "skipped" });
});

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("every page counts the same stops, and counts what only waits apart", async ({ page }) => {
  await visit(page, server.url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("1 stop needs a decision");
  await expect(page.getByText("2 more periods are only waiting")).toBeVisible();
  await expect(page.getByText("No job has a schedule, so missed starts are not detected.")).toBeVisible();

  await visit(page, `${server.url}/jobs`);
  await expect(button(page, "1 job with open stops")).toBeVisible();
  await button(page, "2 jobs waiting").click();
  await expect(page.locator("tbody tr")).toHaveText([/load.*1 period waiting/, /revenue.*1 period waiting/]);
  await expect(page.locator("tbody")).not.toContainText("open stop");

  await visit(page, server.url + jobPath("load"));
  await expect(page.getByRole("link", { name: "1 period is waiting for another job or a plan" })).toBeVisible();
  await expect(page.getByRole("link", { name: "1 open stop" })).toBeHidden();

  await visit(page, `${server.url}/timeline`);
  await expect(page.locator("[data-timeline] h2")).toHaveText([
    "Needs a decision (1 job)",
    "Waiting for another job or a plan (2 jobs)",
    "Stopped, but no longer open (1 job)",
  ]);

  await visit(page, `${server.url}/figures`);
  await expect(page.getByText("1 stop in this range is still open. 2 periods are waiting")).toBeVisible();
});

test("the shift report lists each period in one table only", async ({ page }) => {
  await visit(page, `${server.url}/shift`);
  await expect(rowsOf(page, "Stops still open (1)")).toHaveText([/orders/]);
  await expect(rowsOf(page, "Periods waiting for another job or a plan (2)")).toHaveText([/load/, /revenue/]);
  await expect(rowsOf(page, "Other stops in this time range (1)")).toHaveText([/cleanup/]);
});

test("on a phone the menu takes one row, and each page's content begins on the first screen", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await visit(page, server.url);
  const menu = page.getByRole("navigation");
  expect((await menu.boundingBox())!.height).toBeLessThan(48);
  await expect(page.getByText(CAUSE)).toBeInViewport({ ratio: 1 });
  await expect(button(page, "Last night")).toBeHidden();
  await button(page, "Filters").click();
  await expect(button(page, "Last night")).toBeVisible();

  await button(menu, "More").click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.getByRole("term").filter({ hasText: "Success rate" }).first()).toBeInViewport();
  await expect(page.getByRole("dialog")).toBeHidden();

  await menu.getByRole("link", { name: "Timeline" }).click();
  await expect(page.getByRole("link", { name: "Shift report" })).toBeVisible();

  await visit(page, `${server.url}/jobs?status=waiting`);
  await expect(page.getByLabel("Filter by status")).toBeVisible();
});
