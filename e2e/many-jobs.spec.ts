import type { Locator, Page } from "@playwright/test";
import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";

const server = serverForThisFile();

const NUMBERS = Array.from({ length: 500 }, (_, at) => at + 1);
const isBilling = (number: number) => number % 16 === 0 && number <= 480;
const BILLING = NUMBERS.filter(isBilling).map((number) => `job-${number}`);

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const namesIn = (page: Page) => page.locator("[data-row-link]");
const outcome = (page: Page) => page.getByRole("status").filter({ has: button(page, "Dismiss") });
const allJobs = async () => (await server.ok("GET", "/jobs", { query: { limit: 1000 } })).items as any[];

test.beforeAll(async () => {
  const token = await server.jobToken();
  await Promise.all(
    NUMBERS.map((number) => {
      const body = { tags: [isBilling(number) ? "billing" : `team-${number % 5}`] };
      return server.ok("PUT", `/jobs/job-${number}`, { token, body });
    }),
  );
  const histories = { "job-7": "+-+-", "job-9": "+++-", "job-11": "++++" };
  for (const [job, history] of Object.entries(histories)) {
    await server.ok("PUT", `/jobs/${job}`, { body: { tags: ["reports"], owner: job === "job-9" ? "経理" : "Data" } });
    for (const [at, sign] of [...history].entries()) {
      const result = sign === "+" ? { status: "succeeded" } : { status: "failed", failedStage: "fetch" };
      await server.ok("POST", "/records", {
        body: { job, period: `day-${at}`, runId: `${at}`, startedAt: daysAgo(5 - at), ...result },
      });
    }
  }
});

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("of 500 jobs, the 30 with one tag are confirmed and paused in at most eight clicks", async ({ page }) => {
  const before = await allJobs();
  await visit(page, `${server.url}/plans`);
  let clicks = 0;
  const click = (target: Locator) => target.click().then(() => clicks++);
  const dialog = page.getByRole("dialog");

  await click(page.getByRole("navigation").getByRole("link", { name: "Jobs", exact: true }));
  await expect(page.getByText("500 jobs", { exact: true })).toBeVisible();
  await page.getByLabel("Filter by tag").selectOption("billing");
  // One opens the menu, and one chooses.
  clicks += 2;
  await click(page.getByLabel("Select all 30"));
  await click(button(page, "Confirm…"));
  await expectAccessible(page);
  await click(button(dialog, "Confirm 30 jobs"));
  await expect(outcome(page)).toContainText("Confirmed 30 jobs.");
  await click(button(page, "Pause…"));
  await expect(dialog.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("The ledger is moving");
  await click(button(dialog, "Pause 30 jobs"));
  await expect(outcome(page)).toContainText("Set a pause for 30 jobs.");
  expect(clicks).toBeLessThanOrEqual(8);

  await expect(page.getByRole("row").filter({ hasText: "Paused" })).toHaveCount(30);
  await expectAccessible(page);
  const [isTagged, after] = [({ name }) => BILLING.includes(name), await allJobs()];
  expect(after.filter(isTagged)).toMatchObject(
    BILLING.map(() => ({ confirmed: true, pause: { reason: "The ledger is moving" } })),
  );
  expect(after.filter((job) => !isTagged(job))).toEqual(before.filter((job) => !isTagged(job)));

  await button(page, "Undo").click();
  await expect(outcome(page)).toContainText("Undid the change to 30 jobs.");
  expect((await allJobs()).filter(({ paused }) => paused)).toEqual([]);
});

test("the list filters and sorts in its address, and each recent period links to its page", async ({ page }) => {
  await visit(page, `${server.url}/jobs`);
  await button(page, "Success, 30 days").click();
  await expect(namesIn(page).first()).toHaveText("job-7");
  await expect(page.getByRole("row", { name: /job-7 / })).toContainText(/50%\s*2 of 4/);
  await button(page, "Show only the tag reports").first().click();
  await button(page, "Success, 30 days").click();
  await expect(namesIn(page)).toHaveText(["job-11", "job-9", "job-7"]);
  await page.getByLabel("Filter by success rate").selectOption("90");
  await expect(namesIn(page)).toHaveText(["job-9", "job-7"]);
  await page.getByLabel("Filter by owner").selectOption("経理");
  await expect(namesIn(page)).toHaveText(["job-9"]);
  await visit(page, page.url());
  await expect(namesIn(page)).toHaveText(["job-9"]);
  const { items } = await server.ok("GET", "/stats", { query: { job: "job-9" } });
  await expect(page.getByRole("row", { name: /job-9 / })).toContainText(`${items[0].successRate * 100}%`);

  await visit(page, `${server.url}/jobs?status=recentStop&sort=recent`);
  await expect(namesIn(page)).toHaveText(["job-7", "job-9"]);
  const strip = page.getByRole("list", { name: "Recent periods of job-7" }).getByRole("link");
  await strip.last().focus();
  await page.keyboard.press("ArrowLeft");
  await expect(strip.nth(2)).toBeFocused();
  await expect(strip.nth(2)).toHaveAccessibleName(/^day-2: Succeeded/);
  await strip.nth(1).click();
  await expect(page).toHaveURL(/decision\?job=job-7&period=day-1$/);
});

test("a selection covers only what is in view", async ({ page }) => {
  await visit(page, `${server.url}/jobs?tag=team-1`);
  await page.getByLabel("Select the 50 on this page").check();
  await page.getByRole("searchbox").fill("job-10");
  await expect(namesIn(page)).toHaveText(["job-101", "job-106"]);
  await page.getByRole("searchbox").fill("");
  await expect(namesIn(page)).toHaveCount(50);
  await expect(page.getByText("2 jobs selected")).toBeVisible();

  await page.getByLabel("Select job-1", { exact: true }).click();
  await page.getByLabel("Select job-21", { exact: true }).click({ modifiers: ["Shift"] });
  await button(page, "Set the owner…").click();
  await page.getByRole("dialog").getByLabel("Owner").fill("<b>Ops</b>");
  await button(page, "Set it for 5 jobs").click();
  await expect(page.getByRole("cell", { name: "<b>Ops</b>" })).toHaveCount(5);
  const owned = (await allJobs()).filter(({ owner }) => owner === "<b>Ops</b>").map(({ name }) => name);
  expect(owned.sort()).toEqual(["job-1", "job-101", "job-106", "job-21", "job-6"]);
});

test("archiving says which jobs were refused and why, and the archived one is on no list", async ({ page }) => {
  await visit(page, `${server.url}/jobs?tag=reports`);
  await page.getByLabel("Select all 3").check();
  await button(page, "Archive…").click();
  await page.getByLabel("Reason").fill("Replaced");
  await button(page, "Archive 3 jobs").click();
  await expect(outcome(page)).toContainText("Archived 1 job.");
  await expect(outcome(page).getByRole("listitem")).toHaveText([/^job-7: .*open stop/, /^job-9: .*open stop/]);
  await expect(namesIn(page)).toHaveText(["job-7", "job-9"]);

  await visit(page, `${server.url}/jobs/job-1?tab=settings`);
  await page
    .getByRole("region", { name: /needs|depend/i })
    .getByRole("button")
    .click();
  await expect(page.locator("datalist option[value=job-9]")).toBeAttached();
  await expect(page.locator("datalist option[value=job-11]")).toHaveCount(0);

  await visit(page, `${server.url}/jobs?size=500`);
  await expect(namesIn(page)).toHaveCount(499);
  await expect(page.getByRole("link", { name: "job-11", exact: true })).toHaveCount(0);
  await visit(page, `${server.url}/jobs?tag=reports&q=11`);
  await button(page, "Show 1 archived job that matches").click();
  await page.getByLabel("Select job-11").check();
  await button(page, "Unarchive…").click();
  await button(page, "Unarchive 1 job").click();
  await expect(outcome(page)).toContainText("Unarchived 1 job.");
  await expect(page.locator(":focus")).toContainText("Unarchived 1 job.");
});

test("a viewer can select nothing, and an address with nonsense in it still opens", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await page.setViewportSize({ width: 375, height: 800 });
  await visit(page, `${server.url}/jobs?sort=x&status=y&below=-1&size=7&page=999&q=%00job-7`);
  await expect(namesIn(page).first()).toHaveText("job-7");
  await expect(page.getByRole("checkbox")).toHaveCount(0);
  await expectAccessible(page);
});
