import { button, expect, serverForThisFile, signInAs, test, throughDialog, visit } from "./support/browser";
import { answer, decisionUrl, MESSAGE_LOST, report, savedNotNotified, verdict } from "./support/browser-decision";

const server = serverForThisFile();

// First, while this server has no second lead.
test("a person alone is told how to lift an approval that nobody else can give", async ({ page }) => {
  await signInAs(page, server, "admin");
  const url = await savedNotNotified(server, "alone", { needsApproval: true });
  await visit(page, url);
  await answer(page, MESSAGE_LOST);
  await expect(page.getByText("No other lead is available to approve")).toBeVisible();

  await page.getByRole("link", { name: "Job settings" }).click();
  await page.getByLabel("A lead must approve each resume").uncheck();
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await visit(page, url);
  await expect(button(page, "Resume from notify")).toBeEnabled();
});

test("a lead's approval unlocks the responder's button", async ({ page, browser }) => {
  const leadPage = await browser.newPage();
  await signInAs(leadPage, server, "lead", "Approving lead");
  await signInAs(page, server, "responder");
  const url = await savedNotNotified(server, "approval", { needsApproval: true });
  await visit(page, url);
  await answer(page, MESSAGE_LOST);
  await expect(button(page, "Resume from notify")).toBeDisabled();
  await expect(button(page, "Approve")).toBeHidden();

  await visit(leadPage, url);
  await button(leadPage, "Approve").click();
  await expect(button(page, "Resume from notify")).toBeEnabled();
  await expect(page.getByText("Approved by Approving lead.")).toBeVisible();
  await leadPage.close();
});

test("a hand-off locks the resume until it is withdrawn or accepted, by oneself too", async ({ page }) => {
  await server.person("responder", "Morning shift");
  await signInAs(page, server, "responder", "Night shift");
  await visit(page, await savedNotNotified(server, "handoff"));
  await answer(page, MESSAGE_LOST);

  for (const [to, ending] of [
    ["Morning shift (has not joined)", "Withdraw"],
    ["Myself, for later (Night shift)", "Accept"],
  ]) {
    await button(page, "Hand off…").click();
    await page.getByLabel("To", { exact: true }).selectOption({ label: to });
    await page.getByLabel("What is needed before a resume").fill("After the morning meeting");
    await button(page, "Hand off").click();
    await expect(button(page, "Resume from notify")).toBeDisabled();
    await expect(button(page, "Accept")).toHaveCount(ending === "Accept" ? 1 : 0);
    await button(page, ending).click();
    await expect(button(page, "Resume from notify")).toBeEnabled();
  }
});

test("a pause and a used-up cap each show what lifts them", async ({ page }) => {
  await signInAs(page, server, "lead");
  await visit(page, await savedNotNotified(server, "blocked", { paused: true, caps: { resumes: 0 } }));
  await answer(page, MESSAGE_LOST);
  await button(page, "Unpause").click();
  await expect(button(page, "Unpause")).toBeHidden();
  await expect(button(page, "Resume from notify")).toBeDisabled();
  await throughDialog(button(page, "Raise the limit…"), { Reason: "The chat is back" });
  await expect(button(page, "Resume from notify")).toBeEnabled();
});

test("a lead can allow a message that arrived to be sent again", async ({ page }) => {
  await signInAs(page, server, "lead");
  await visit(page, await savedNotNotified(server, "repeat"));
  await answer(page, { not_running: "Yes", "done:save": "Yes", "done:notify": "Yes" });
  await throughDialog(button(page, "Allow a repeat…"), { Reason: "It had the wrong total" });
  await answer(page, { resend_allowed: "Yes" });
  await button(page, "Resume from notify").click();
  await expect(page.getByRole("dialog")).toContainText("Will run a second time");
});

test("a repair by hand is closed with its reference and a note, and is not green", async ({ page }) => {
  await signInAs(page, server, "responder", "Repairer");
  await visit(page, await savedNotNotified(server, "by-hand"));
  await page.getByLabel("A note for the next person").fill("<b>Pasted</b> it myself");
  await button(page, "Add note").click();
  await expect(page.getByRole("region", { name: "Notes" }).getByRole("paragraph")).toContainText(
    "<b>Pasted</b> it myself",
  );

  await throughDialog(button(page, "Fixed by hand…"), { Reason: "Sent from my account", Reference: "TICKET-7" });
  await expect(page.getByRole("region", { name: "Fixed by hand" })).toContainText("TICKET-7");
  await expect(page.locator("[data-tone=tone-green]")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Who did what" })).toContainText("Repairer closed the period");
});

test("a run that only says it is done can be verified, then disputed", async ({ page }) => {
  await signInAs(page, server, "responder");
  await server.ok("PUT", "/jobs/review", { body: {} });
  await report(server, "review", { status: "succeeded" });
  await visit(page, decisionUrl(server, "review"));
  await expect(verdict(page)).toHaveText("Succeeded, not verified");
  await throughDialog(button(page, "Verify…"));
  await expect(verdict(page)).toHaveText("Succeeded");
  await throughDialog(button(page, "Dispute…"), { "What is wrong": "The file is empty" });
  await expect(verdict(page)).toHaveText("Outcome unknown");
});

test("a wrong record is worded, blanked and voided", async ({ page }) => {
  await signInAs(page, server, "admin");
  const url = await savedNotNotified(server, "wrong-record");
  await report(server, "wrong-record", { lastStage: "uplaod", reason: "a customer's name" });
  await visit(page, url);
  await expect(page.getByText("names the stage “uplaod”")).toBeVisible();

  await page.getByRole("region", { name: "Records" }).getByText("after uplaod").click();
  await throughDialog(button(page, "Erase its text…"));
  await expect(page.getByText("a customer's name")).toHaveCount(0);
  await throughDialog(button(page, "Void…"), { "Why it is wrong": "Sent by a test script" });
  await expect(verdict(page)).toHaveText("Saved, not notified");
});

test("a run whose period was inferred can be moved", async ({ page }) => {
  await signInAs(page, server, "responder");
  await server.ok("PUT", "/jobs/inferred", {
    body: {
      schedule: { cron: "0 9 * * *", timeZone: "Asia/Tokyo" },
      period: { unit: "day" },
      since: "9000-01-01T00:00:00Z",
    },
  });
  await report(server, "inferred", {
    period: null,
    status: "failed",
    failedStage: "fetch",
    startedAt: "2020-03-02T09:00:00Z",
  });
  await visit(page, decisionUrl(server, "inferred", "2020-03-02"));
  await expect(page.getByText("9 hours before or after its scheduled time")).toBeVisible();

  await page.getByText("Period inferred", { exact: true }).click();
  await throughDialog(button(page, "Move to another period…"), {
    Period: "2020-03-01",
    Reason: "It read the older file",
  });
  await expect(page).toHaveURL(/period=2020-03-01/);
  await expect(verdict(page)).toHaveText("Stopped at input");
});
