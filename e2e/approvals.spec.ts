import {
  expectAccessible,
  button,
  expect,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { answer, MESSAGE_LOST, savedNotNotified } from "./support/browser-decision";
import { periodOf } from "./support/stops";

const server = serverForThisFile();

test("a lead whose answer was replaced is not offered Approve, and another declines and then approves", async ({
  page: responder,
  browser,
}) => {
  const [early, lead] = [await browser.newPage(), await browser.newPage({ viewport: { width: 375, height: 740 } })];
  await signInAs(responder, server, "responder");
  const { token } = await signInAs(early, server, "lead", "Early lead");
  await signInAs(lead, server, "lead", "Team lead");
  const url = await savedNotNotified(server, "report", { needsApproval: true });
  const stop = periodOf(server, "report", "2026-10-02");
  await visit(responder, url);
  await answer(responder, MESSAGE_LOST);
  await stop.answer({ not_running: "yes" }, token);
  const { token: colleague } = await server.person("responder");
  await stop.answer({ not_running: "yes" }, colleague);

  await visit(early, url);
  await expect(early.getByText("A lead has to approve this resume.").first()).toBeVisible();
  await expect(button(early, "Approve")).toBeHidden();

  await visit(lead, url);
  await throughDialog(button(lead, "Decline…"), { "Why it should not run": "The customer has it already" });
  await expect(responder.getByText("Declined by Team lead")).toBeVisible();
  await expect(button(responder, "Resume from notify")).toBeDisabled();
  await expectAccessible(lead);
  await visit(responder, server.url);
  await expect(responder.getByText("1 resume declined")).toBeVisible();

  await responder.getByRole("link", { name: "Open hand-offs" }).click();
  const asked = responder.getByRole("region", { name: "Resumes that you asked for" });
  await expect(asked).toContainText("Team lead declined it: The customer has it already");
  await button(lead, "Approve").click();
  await expect(asked).toContainText("Team lead approved it.");
  await Promise.all([early.close(), lead.close()]);
});

test("the hand-off dialog chooses nobody and marks who has not joined, and a hand-off comes back", async ({ page }) => {
  const invited = await server.person("responder", "Anna");
  await signInAs(page, server, "responder", "Night shift");
  await visit(page, await savedNotNotified(server, "handed"));
  await button(page, "Hand off…").click();
  const to = page.getByLabel("To", { exact: true });
  await expect(to).toHaveValue("");
  await to.selectOption({ label: "Anna (has not joined)" });
  await page.getByLabel("What is needed before a resume").fill("After nine");
  await button(page.getByRole("dialog"), "Hand off").click();
  await expect(page.getByText("Handed off to Anna")).toBeVisible();

  await server.ok("DELETE", `/users/${invited.id}`);
  await expect(page.getByText("Returned to Night shift, because Anna can no longer act on stops")).toBeVisible();
});
