import { readFileSync } from "node:fs";
import {
  expectAccessible,
  button,
  expect,
  live,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { answer, MESSAGE_LOST, report, savedNotNotified } from "./support/browser-decision";

const server = serverForThisFile();
const PHONE = { width: 375, height: 740 };

test("on-call hands off, the recipient accepts, a lead signs off, and both records tell it", async ({
  page: night,
  browser,
}) => {
  const day = await browser.newPage({ viewport: PHONE });
  const lead = await browser.newPage();
  // A lead too, so that only having written the hand-off keeps them from signing it.
  const author = await signInAs(night, server, "lead", "Night shift");
  await signInAs(day, server, "responder", "Day shift");
  await signInAs(lead, server, "lead", "Team lead");
  await visit(lead, `${server.url}/handoffs`);
  await expect(lead.getByRole("heading", { name: "No hand-offs yet" })).toBeVisible();

  await visit(night, await savedNotNotified(server, "daily-report"));
  await answer(night, { not_running: "Yes", "done:save": "Yes", "done:notify": "Can't tell" });
  await button(night, "Hand off").click();
  const dialog = night.getByRole("dialog");
  await dialog.getByLabel("To", { exact: true }).selectOption({ label: "Day shift" });
  await dialog.getByLabel("What is needed before a resume").fill("The chat's history can be read <b>again</b>");
  await dialog.locator("[type=submit]").click();
  await expect(night.getByText("You wrote this hand-off, so another lead has to sign it off.")).toBeVisible();
  await expect(button(night, "Sign off…")).toBeHidden();
  const [{ id }] = (await server.ok("GET", "/handoffs")).lists.toSign.items;
  expect((await server.api("POST", `/handoffs/${id}/signoff`, { token: author.token })).status).toBe(403);
  await visit(night, `${server.url}/shift`);
  await expect(night.getByText("You wrote a hand-off in this report.")).toBeVisible();

  await visit(day, server.url);
  await expect(day.getByText("1 hand-off to accept")).toBeVisible();
  await day.getByRole("link", { name: "Open hand-offs" }).click();
  await expect(day.getByRole("group", { name: "Checked" })).toContainText("Is the result of “save” saved");
  await expect(day.getByRole("group", { name: "Unknown" })).toContainText(/Did “notify” reach.*Can't tell/);
  await expectAccessible(day);
  await button(day, "Accept").click();
  await expect(day.getByRole("region", { name: "Assigned to you" })).toContainText("<b>again</b>");

  await expect(lead.getByText("Day shift has accepted this hand-off")).toBeVisible();
  await throughDialog(button(lead, "Sign off…"), { "Note (optional)": "Ask the chat's admin" });
  await expect(day.getByText("Signed off by Team lead")).toBeVisible();

  const story = [
    /Night shift answered.*Can't tell/,
    /Night shift handed off.*Day shift.*<b>again<\/b>/,
    /Day shift accepted the hand-off/,
    /Team lead signed off the hand-off.*Ask the chat's admin/,
  ];
  await visit(lead, `${server.url}/audit?job=daily-report`);
  await expect(lead.getByRole("row")).toContainText(story.toReversed());

  await visit(lead, `${server.url}/shift`);
  await throughDialog(button(lead, "Sign off the shift…"));
  await expect(lead.getByText("This is the report as it was signed off.")).toBeVisible();
  await live(lead);
  await expect(lead.getByRole("region", { name: "Decisions" }).getByRole("row")).toContainText(story);
  await expect(lead.getByRole("region", { name: "Stops still open (1)" })).toContainText(/daily-report.*Day shift/);
  await expect(lead.getByRole("region", { name: "Stops still open (1)" })).toContainText("Saved, not notified");
  await expect(lead.getByRole("region", { name: "Other stops in this time range (0)" })).toBeVisible();
  await expectAccessible(lead);

  const downloading = lead.waitForEvent("download");
  await lead.getByRole("link", { name: "Markdown" }).click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toContain("Day shift accepted the hand-off");
  await lead.emulateMedia({ media: "print" });
  await expect(lead.getByRole("navigation")).toBeHidden();
  await expect(button(lead, "Print")).toBeHidden();
  await expect(lead.getByRole("region", { name: "Hand-offs (1)" })).toContainText("Signed off by Team lead");
  await Promise.all([day.close(), lead.close()]);
});

test("a lead on a phone sees what changed before signing, sends back, and finds an approval", async ({ page }) => {
  const night = await server.person("responder", "Night");
  await page.setViewportSize(PHONE);
  await signInAs(page, server, "lead");
  const url = await savedNotNotified(server, "changing", { needsApproval: true });
  const body = { job: "changing", period: "2026-10-02", to: night.id, condition: "After nine" };
  await server.ok("POST", "/handoffs", { body, token: night.token });
  await visit(page, url);

  await button(page, "Sign off…").click();
  await report(server, "changing", { status: "failed", external: "not_done" });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("(Not known whether it was sent) → Saved, not notified (Not sent)");
  await expect(button(dialog, "Sign off")).toBeDisabled();
  await expectAccessible(page);
  await button(dialog, "I have read this").click();
  await expect(button(dialog, "Sign off")).toBeEnabled();
  await button(dialog, "Cancel").click();

  await throughDialog(button(page, "Send back…"), { "What is missing or wrong": "It is known now" });
  await expect(page.getByText("Sent back to Night")).toBeVisible();
  await answer(page, MESSAGE_LOST);
  await visit(page, `${server.url}/handoffs`);
  await expect(page.getByRole("region", { name: "Resumes waiting" })).toContainText(
    "You answered one of the questions",
  );

  await visit(page, `${server.url}/shift?from=2999-01-01T00:00:00Z`);
  await expect(page.getByText("This time range cannot be shown")).toBeVisible();
  await page.getByLabel("From").fill(new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 16));
  await button(page, "Show").click();
  await expect(page.getByRole("region", { name: "Decisions" })).toContainText("It is known now");
  await expectAccessible(page);
});
