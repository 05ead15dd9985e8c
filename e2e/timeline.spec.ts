import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { ago, periodOf, timedOut } from "./support/stops";

const server = serverForThisFile();
const PHONE = { width: 375, height: 720 };
const rows = (page) => page.locator("[data-job]");
const rowOf = (page, job: string) => page.locator(`[data-job="${job}"]`);
const jobsShown = (page) => rows(page).evaluateAll((all) => all.map((row) => row.dataset.job));
const ran = (began: number, ended: number) => ({ status: "succeeded", startedAt: ago(began), lastSeenAt: ago(ended) });

test.beforeAll(async () => {
  for (const job of ["archive-logs", "backup", "invoices", "poller", "payroll"])
    await server.ok("PUT", `/jobs/${job}`, { body: { tags: ["night"] } });
  await periodOf(server, "backup", "tonight").record(ran(7200, 6000));
  await periodOf(server, "payroll", "tonight").record(timedOut());
  const invoices = periodOf(server, "invoices", "tonight");
  await invoices.record(timedOut());
  await invoices.answer();
  await invoices.post("/resumes", { fromStage: "notify" });
  const polls = Array.from({ length: 200 }, (_, at) => ({
    job: "poller",
    runId: `poll ${at}`,
    ...ran(60 * at + 65, 60 * at + 60),
  }));
  await server.ok("POST", "/records", { body: polls });
});

test.beforeEach(({ page }) => signInAs(page, server, "lead"));

test("last night has what needs the reader first, and the keyboard leads to a period", async ({ page }) => {
  await visit(page, `${server.url}/timeline?tag=night`);
  // The browser is in Berlin, which the server learns on this first visit.
  await expect(page.getByLabel("From")).toHaveValue(/T18:00$/);
  expect(await jobsShown(page)).toEqual(["payroll", "invoices", "backup", "poller", "archive-logs"]);
  await expect(rowOf(page, "payroll")).toContainText(/Stopped at .* in “notify”\./);
  await expect(rowOf(page, "invoices")).toContainText("Resume requested at");
  await expect(rowOf(page, "backup")).toContainText("20 min");
  await expectAccessible(page);

  for (const key of ["j", "ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  await expect(page.locator("[data-pointed]")).toContainText(/backup · tonight: .* Ran from .* for 20 min\./);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${server.url}/decision?job=backup&period=tonight`);
});

test("merged periods open as a timeline in which each has its own mark", async ({ page }) => {
  await visit(page, `${server.url}/timeline?from=${ago(4 * 3600)}&to=${ago(0)}`);
  const merged = rowOf(page, "poller").locator("[data-mark=merged]").nth(5);
  const count = parseInt((await merged.getAttribute("aria-label"))!);
  await merged.click();
  await expect(page.getByText("Only the job “poller” is shown.")).toBeVisible();
  await expect(page.locator("[data-mark=run]")).toHaveCount(count);
  await page.locator("[data-mark=run]").nth(3).click();
  await expect(page).toHaveURL(/\/decision\?job=poller&period=poll/);
});

test("the window is in the address, and an impossible one is explained", async ({ page }) => {
  await visit(page, `${server.url}/timeline?tag=night`);
  await expect(page.getByLabel("From")).toHaveValue(/T18:00$/);
  await page.getByLabel("From").fill("2020-01-01T18:00");
  await page.getByLabel("To", { exact: true }).fill("2020-01-02T09:00");
  await button(page, "Show").click();
  await expect(page).toHaveURL(/tag=night&from=2020-01-01T17%3A00.*to=2020-01-02T08%3A00/);
  await expect(page.getByRole("heading", { name: "Nothing was due or ran (5 jobs)" })).toBeVisible();
  await page.getByLabel("To", { exact: true }).fill("2019-01-01T00:00");
  await button(page, "Show").click();
  await expect(page.getByText("This time range cannot be shown")).toBeVisible();
});

test("on a phone and in Japanese, a job's row opens as a list of links", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.context().addCookies([{ name: "resumegate-locale", value: "ja", url: server.url }]);
  await visit(page, `${server.url}/timeline?tag=night`);
  await button(page, "invoices").click();
  await expect(rowOf(page, "invoices").getByRole("listitem")).toContainText(/で停止。.*からの再開をリクエスト。/);
  await expectAccessible(page);
  await rowOf(page, "invoices").getByRole("link", { name: "tonight", exact: true }).click();
  await expect(page).toHaveURL(/job=invoices&period=tonight/);
});

test("a row that stops moves up, and keeps the focus and its open list", async ({ page }) => {
  for (const job of ["first", "second"]) {
    await server.ok("PUT", `/jobs/${job}`, { body: { tags: ["live"] } });
    await periodOf(server, job, "earlier").record(ran(900, 800));
  }
  await visit(page, `${server.url}/timeline?tag=live`);
  const second = rowOf(page, "second").getByRole("button");
  await second.press("Enter");
  await periodOf(server, "second", "now").record({ runId: "b", status: "failed", failedStage: "fetch" });
  await expect.poll(() => jobsShown(page)).toEqual(["second", "first"]);
  await expect(second).toBeFocused();
  await expect(rowOf(page, "second").getByRole("listitem")).toHaveText([/^now/, /^earlier/]);
});

test("it heads the shift report, also on paper and once that is signed off", async ({ page }) => {
  await visit(page, `${server.url}/shift?tag=night&from=${ago(4 * 3600)}`);
  await expect(page.locator("[data-printable] h2").first()).toHaveText("Timeline");
  await expectAccessible(page);
  await button(page, "Sign off the shift…").click();
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(page).toHaveURL(/id=/);
  await periodOf(server, "payroll", "tonight").post("/closures", { as: "skipped" });
  await visit(page, page.url());
  await expect(page.getByRole("heading", { name: "Needs a decision (1 job)" })).toBeVisible();
  await page.emulateMedia({ media: "print" });
  await expect(rowOf(page, "payroll").locator("[data-mark=stop]")).toHaveCSS("print-color-adjust", "exact");
  await expect(page.locator("[data-pointed]")).toBeHidden();
  await page.emulateMedia({ media: null });
});

test("of 500 jobs only those near the screen have marks, and all have them on paper", async ({ page }) => {
  const body = Array.from({ length: 500 }, (_, at) => ({ job: `many ${at}`, runId: "a", ...ran(900, 600) }));
  await server.ok("POST", "/records", { body });
  await visit(page, `${server.url}/timeline`);
  const last = rowOf(page, "many 499");
  await expect(last).toBeAttached();
  await expect(last.locator("[data-mark]")).toHaveCount(0);
  await last.scrollIntoViewIfNeeded();
  await expect(last.locator("[data-mark]")).toBeVisible();
  await expect(rowOf(page, "many 250").locator("[data-mark]")).toHaveCount(0);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await expect(page.locator('[data-job^="many"] [data-mark]')).toHaveCount(500);

  await visit(page, `${server.url}/shift`);
  await expect(rows(page)).toHaveCount(20);
  await expect(page.getByText(/\d+ more jobs are not drawn here\. No stop is recorded for them\./)).toBeVisible();
});
