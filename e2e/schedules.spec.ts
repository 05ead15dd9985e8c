import {
  expectAccessible,
  button,
  expect,
  clockedServerForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";

const server = clockedServerForThisFile();
test.use({ timezoneId: "Asia/Tokyo" });
test.beforeEach(({ page }) => signInAs(page, server, "responder"));

const NEXT_YEAR = new Date().getUTCFullYear() + 2;

test("a team adds a calendar, a job follows it, and saving the form drops nothing", async ({ page }) => {
  const alerting = { tags: ["billing"], alerts: "summary", lateSeconds: 7200 };
  const schedule = { cron: "0 9 15 6 *", timeZone: "Asia/Tokyo" };
  await server.ok("PUT", "/jobs/yearly", { body: { schedule, ...alerting } });

  await visit(page, `${server.url}/jobs`);
  await page.getByRole("link", { name: "Calendars" }).click();
  await expect(page.getByText("No calendars of your own yet")).toBeVisible();
  await button(page, "Add a calendar…").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("本社/<b>");
  for (const weekday of ["Sat", "Sun"]) await dialog.getByLabel(weekday, { exact: true }).uncheck();
  await dialog.getByRole("textbox", { name: "Days off" }).fill(`${NEXT_YEAR}/6/31`);
  await button(dialog, "Save the calendar").click();
  await expect(dialog.getByRole("alert")).toContainText(`"${NEXT_YEAR}-06-31" is not a date`);
  await expectAccessible(page);
  await dialog.getByRole("textbox", { name: "Days off" }).fill(`${NEXT_YEAR}/6/15`);
  await button(dialog, "Save the calendar").click();
  await expect(page.getByRole("region", { name: "本社/<b>" })).toContainText(`${NEXT_YEAR}-06-15`);
  await expectAccessible(page);

  await visit(page, `${server.url}/jobs/yearly?tab=settings`);
  await page.getByLabel("Calendar", { exact: true }).selectOption("本社/<b>");
  const section = page.getByRole("region", { name: "Schedule" });
  await expect(section).toContainText("except days off in 本社/<b>");
  await expect(section).toContainText(`Days off:${NEXT_YEAR}-06-15`);
  await expect(section).not.toContainText(`${NEXT_YEAR}-06-15 09:00`);
  await page.getByLabel("Tags").pressSequentially("経理、");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  expect(await server.ok("GET", "/jobs/yearly")).toMatchObject({
    ...alerting,
    tags: ["経理", "billing"],
    schedule: { ...schedule, calendar: "本社/<b>" },
  });
});

test("a pause takes a reason and an end, and lifts itself on the open page", async ({ page }) => {
  await server.ok("PUT", "/jobs/resting", { body: {} });
  await visit(page, `${server.url}/jobs/resting`);
  await throughDialog(button(page, "Pause…"), { Reason: "Moving", "Until (optional)": `${NEXT_YEAR}-01-04T08:00` });
  await expect(page.getByText(`It ends by itself at ${NEXT_YEAR}-01-04 08:00 UTC+9.`)).toBeVisible();
  await server.ok("POST", "/jobs/resting/pause", { body: { until: new Date(Date.now() + 3000).toISOString() } });
  await server.clock.skip(3);
  await expect(page.getByText("This job is paused")).toBeHidden({ timeout: 20_000 });
});
