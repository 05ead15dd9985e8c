import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { ago, periodOf } from "./support/stops";

const server = serverForThisFile();
const FORMULA = "=1+1 <img src=x onerror=alert(1)>";
const DAY = 86_400;

test.use({ timezoneId: "Asia/Tokyo" });
test.beforeAll(async () => {
  const jobs = { billing: "finance", 日報: "finance", [FORMULA]: "other" };
  for (const [job, tag] of Object.entries(jobs))
    await server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: { tags: [tag] } });
  const record = (job: string, days: number, fields: object) =>
    periodOf(server, job, `${days} days ago`).record({
      startedAt: ago(days * DAY),
      lastSeenAt: ago(days * DAY - 120),
      ...fields,
    });
  for (const days of [1, 2, 3]) await record("billing", days, { status: "succeeded", costUsd: 0.5 });
  await record("billing", 4, { status: "failed", failedStage: "fetch" });
  for (const days of [1, 20]) await record(FORMULA, days, { status: "unknown" });
  await record("日報", 200, { status: "succeeded" });
  await server.ok("POST", "/stops/take", { body: { job: "billing", period: "4 days ago" } });
});

const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const total = (page: Page, name: string) => page.locator(`dt:text-is("${name}") + dd`).first();
const names = (within: Locator) => within.getByRole("rowheader");

async function csvOf(within: Locator): Promise<string[]> {
  const [download] = await Promise.all([within.page().waitForEvent("download"), button(within, /CSV/).click()]);
  return readFileSync(await download.path(), "utf8")
    .trim()
    .split("\r\n");
}

test("a lead finds the jobs that stop most, reads the chart as a table, and saves it", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await visit(page, `${server.url}/figures`);
  await expect(total(page, "Success rate")).toHaveText("50%");
  await expect(total(page, "Cost")).toHaveText("$1.50");
  await expect(page.getByText("3 stops in this range are still open.")).toBeVisible();

  const worst = card(page, "Jobs that stop most");
  await expect(worst.getByRole("application")).toContainText(FORMULA);
  await expectAccessible(page);
  await button(worst, /^Show as a table/).click();
  await expect(names(worst)).toHaveText([FORMULA, "billing"]);
  expect((await csvOf(worst)).slice(1)).toEqual([`"'${FORMULA}",2,0,0,0,2`, '"billing",1,0,1,0,0']);
  expect(await csvOf(card(page, "Duration of runs, per day"))).toHaveLength(31);
  await expectAccessible(page);
});

test("the range, the filters and the order are kept in the address", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await visit(page, `${server.url}/figures`);
  const jobs = card(page, "By job");
  await button(page, "365 days").click();
  await page.getByRole("combobox", { name: "Tag" }).selectOption("finance");
  await expect(total(page, "Success rate")).toHaveText("80%");
  await button(jobs, "Job").click();
  await button(jobs, "Job").click();
  await expect(page).toHaveURL(/sort=-name/);
  await visit(page, page.url());
  await expect(names(jobs)).toHaveText(["日報", "billing"]);

  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByLabel("Last day").fill("2020-01-31");
  await button(page, "Show").click();
  await expect(page.getByText("Showing 2020-01-01 to 2020-01-31, in the time zone Asia/Tokyo.")).toBeVisible();
  await expect(page.getByText("Nothing ran or was due in this range")).toBeVisible();
  await page.goBack();
  await expect(button(page, "365 days")).toHaveAttribute("aria-pressed", "true");

  await page.getByRole("combobox", { name: "Job" }).fill("billing");
  await button(page, "Filter").click();
  await expect(total(page, "Success rate")).toHaveText("75%");
});

test("an address with a wrong range or job says so", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await visit(page, `${server.url}/figures?from=2026-02-30&job=nobody`);
  await expect(page.getByText("The range in this address is not valid")).toBeVisible();
  await expect(page.getByText("There is no job with this name")).toBeVisible();
  await button(page, "Show all jobs").click();
  await expect(total(page, "Success rate")).toHaveText("50%");
});

test("it can be read in Japanese, in the dark theme, on a phone", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await page.context().addCookies([
    { name: "resumegate-locale", value: "ja", url: server.url },
    { name: "resumegate-theme", value: "dark", url: server.url },
  ]);
  await page.setViewportSize({ width: 375, height: 720 });
  await visit(page, `${server.url}/figures`);
  await expect(total(page, "成功率")).toHaveText("50%");
  await expect(card(page, "成功率（日別）").getByRole("application")).toBeVisible();
  await expectAccessible(page);
});
