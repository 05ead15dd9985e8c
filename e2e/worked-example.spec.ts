import type { Page } from "@playwright/test";
import { button, demoForThisFile, expect, live, signInToDemo, test, throughDialog, visit } from "./support/browser";
import { answer, checklistItem, decisionUrl, MESSAGE_LOST, resumeFrom, verdict } from "./support/browser-decision";
import { DEMO_JOBS } from "./support/demo";

const demo = demoForThisFile();
test.use({ ownTab: true });

async function openStop(page: Page, job: string) {
  await signInToDemo(page, demo);
  await visit(page, decisionUrl(demo, job, await demo.period(job)));
  await answer(page, { not_running: "Yes", "done:save": "Yes" });
}

/** Follows the link beside the question, as a person would, and gives what the chat's history page says. */
async function readHistory(page: Page) {
  const opening = page.waitForEvent("popup");
  await checklistItem(page, "done:notify").getByRole("link").first().click();
  const history = await opening;
  await history.waitForLoadState();
  const text = await history.locator("body").innerText();
  await history.close();
  // A message's own time could fall on the date that names the period.
  return text.replace(/\S+T\d\d:\S+/g, "");
}

test("the message is not there: from the first screen to green in at most eight clicks", async ({ page }) => {
  const job = DEMO_JOBS.messageLost;
  const period = await demo.period(job);
  let clicks = 0;
  await page.exposeFunction("countClick", () => clicks++);
  await page.addInitScript("addEventListener('pointerdown', () => countClick(), true)");
  expect(await demo.count(job)).toEqual({ files: 1, messages: 0 });

  await page.goto(demo.signInLink);
  await live(page);
  await expect(page).toHaveTitle(/^\(15\) Triage/);
  for (const state of [
    "Not started",
    "Stopped at input",
    "Saved, not notified",
    "Failed, may have written",
    "Succeeded",
    "Paused",
  ]) {
    await expect(page.locator("[data-tone]").getByText(state, { exact: true }).first()).toBeVisible();
  }

  await page.getByRole("link", { name: `${job} ${period}` }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    "The result was saved. It is not known whether “notify” sent anything.",
  );
  await expect(page.locator("tr[aria-current]")).toContainText("Saved, not notified");
  await expect(button(page, "Resume")).toBeInViewport({ ratio: 1 });
  await answer(page, { not_running: "Yes", "done:save": "Yes" });
  expect(await readHistory(page)).not.toContain(period);
  await answer(page, { "done:notify": "No", resend_allowed: "Yes" });
  await resumeFrom(page, "notify");

  await expect(page.getByRole("dialog")).toContainText("The run succeeded, and its results have been verified.");
  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
  // The row, four answers, a look at the chat, Resume and its confirmation.
  expect(clicks).toBe(8);
  expect(await demo.count(job, period)).toEqual({ files: 1, messages: 1 });
});

test("the message is there: it is closed as done, and nothing runs", async ({ page }) => {
  const job = DEMO_JOBS.messageArrived;
  await openStop(page, job);
  expect(await readHistory(page)).toContain(await demo.period(job));
  await answer(page, { "done:notify": "Yes" });

  await expect(button(page, /^Resume/)).toBeHidden();
  await throughDialog(button(page, "Close as done"));
  await expect(verdict(page)).toHaveText("Closed");
  expect(await demo.count(job)).toEqual({ files: 1, messages: 1 });
});

test("the history cannot be read: it is handed off, and nothing runs", async ({ page }) => {
  const job = DEMO_JOBS.historyUnreadable;
  const before = await demo.count(job);
  await openStop(page, job);
  await answer(page, { "done:notify": "Can't tell" });

  await expect(page.getByText("It is not safe to resume")).toBeVisible();
  await button(page, "Hand off").click();
  await page.getByLabel("To", { exact: true }).selectOption({ index: 1 });
  await button(page.getByRole("dialog"), "Hand off").click();
  await expect(page.getByText("Handed off to demo-lead")).toBeVisible();
  await expect(button(page, "Resume")).toBeDisabled();
  const { json } = await demo.api("GET", `/decision?${new URLSearchParams({ job, period: await demo.period(job) })}`);
  expect(json.orders).toEqual([]);
  expect(await demo.count(job)).toEqual(before);
  expect(before.files).toBe(1);
});

test("a start that never came is run from its first stage, on a phone", async ({ page }) => {
  const job = DEMO_JOBS.neverStarted;
  await page.setViewportSize({ width: 375, height: 667 });
  await signInToDemo(page, demo);
  await visit(page, demo.url);
  await page.getByRole("link", { name: job }).click();
  await answer(page, { was_due: "Yes", host_ready: "Yes", ...MESSAGE_LOST, "done:save": "No" });
  await resumeFrom(page, "fetch");

  await expect(verdict(page)).toHaveText("Succeeded");
  expect(await demo.count(job)).toEqual({ files: 1, messages: 1 });
});
