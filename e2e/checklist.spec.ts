import { button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import {
  answer,
  checklistItem,
  MESSAGE_LOST,
  PERIOD,
  report,
  resumeFrom,
  savedNotNotified,
  verdict,
} from "./support/browser-decision";

const server = serverForThisFile();
const decisionOf = (job) => server.ok("GET", "/decision", { query: { job, period: PERIOD } });
const answersOf = async (job) => (await decisionOf(job)).checklist.map((entry) => entry.answer);

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("the button is locked until the last item is confirmed, and says what it waits for", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "locked"));
  const resume = button(page, "Resume");
  for (const [index, [item, word]] of Object.entries(MESSAGE_LOST).entries()) {
    await expect(resume).toBeDisabled();
    await expect(resume).toHaveAccessibleDescription(
      new RegExp(`Answer ${4 - index} more question.*whether to send now`),
    );
    await answer(page, { [item]: word });
  }
  await expect(button(page, "Resume from notify")).toBeEnabled();

  await button(page, /Is it OK to send now/).click();
  await answer(page, { resend_allowed: "No" });
  await expect(resume).toBeDisabled();
  await expect(resume).toHaveAccessibleDescription(/It must not be sent now/);
});

test("a record that arrives half-way voids the answers on screen, with no reload", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "voided"));
  await answer(page, { not_running: "Yes", "done:save": "Yes" });
  await page.evaluate("window.notReloaded = true; scrollTo(0, document.body.scrollHeight)");

  await report(server, "voided", { input: { rows: 12 } });
  await expect(page.getByRole("alert").filter({ hasText: "the earlier answers are no longer valid" })).toBeInViewport();
  await expect(page.getByText("0 of 4 answered")).toBeVisible();
  await expect(checklistItem(page, "done:save")).toContainText("Yes No longer valid");
  expect(await page.evaluate("window.notReloaded")).toBe(true);
});

test("new facts shut an open resume dialog, and hold back any other until they are read", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "behind-dialog"));
  await answer(page, MESSAGE_LOST);
  await button(page, "Resume from notify").click();
  await report(server, "behind-dialog", { input: { rows: 1 } });
  await expect(button(page, /^Request resume/)).toBeDisabled();
  await button(page, "Cancel").click();

  await button(page, "Skip…").click();
  await page.getByLabel("Reason").fill("Too late to matter");
  await report(server, "behind-dialog", { input: { rows: 2 } });
  await expect(button(page, "Skip this period")).toBeDisabled();
  await button(page, "I have read this").click();
  await button(page, "Skip this period").click();
  await expect(verdict(page)).toHaveText("Closed");
  expect((await decisionOf("behind-dialog")).closure.reason).toBe("Too late to matter");
});

test("someone else's answer shows at once, with their name and note", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "shared"));
  const { token } = await server.person("responder", "Second pair of eyes");
  const { job, period, version } = await decisionOf("shared");
  await server.ok("POST", "/answers", {
    token,
    body: { job, period, version, item: "not_running", answer: "yes", note: "No process left" },
  });
  await expect(checklistItem(page, "not_running")).toContainText(/Second pair of eyes.*No process left/);

  await button(page, "Add a note").click();
  await page.getByLabel("What you found").pressSequentially("y and n are only letters here");
  await answer(page, { "done:save": "Yes" });
  expect((await decisionOf("shared")).checklist[1].given.note).toBe("y and n are only letters here");
});

test("the second half of a double click does not answer the next question", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "double-click"));
  await answer(page, { not_running: "Yes" });
  const yes = button(checklistItem(page, "done:save"), "Yes");
  await expect(yes).toBeEnabled();
  await yes.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  // Had that click counted, this question would have closed with Yes.
  await answer(page, { "done:save": "Can't tell" });
  await expect(page.getByRole("region", { name: "Who did what" }).getByRole("listitem")).toHaveCount(2);
  expect(await answersOf("double-click")).toEqual(["yes", "cannot_tell", null, null]);
});

test("keys lead from Triage through the checklist, but no key alone confirms a resume", async ({ page }) => {
  await savedNotNotified(server, "by-keys");
  await visit(page, server.url);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  // A closed dialog gives the focus back on a timer, which a busy browser runs after keys as fast as these.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  await page.keyboard.press("/");
  await page.keyboard.type("by-keys\n");
  await expect(page).toHaveURL(/q=by-keys/);
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");

  for (const [item, key] of Object.entries({
    not_running: "y",
    "done:save": "y",
    "done:notify": "n",
    resend_allowed: "u",
  })) {
    await expect(button(checklistItem(page, item), "Yes")).toBeEnabled();
    await page.keyboard.press(key);
  }
  await expect(button(page, "Hand off")).toBeVisible();
  await page.keyboard.press("k");
  await expect(button(checklistItem(page, "resend_allowed"), "Yes")).toBeEnabled();
  await page.keyboard.press("y");

  await expect(button(page, "Resume from notify")).toBeEnabled();
  await button(page, "Resume from notify").press("Enter");
  await expect(page.getByRole("dialog")).toBeFocused();
  await page.keyboard.type("\n y");
  await page.getByLabel("Reason").press("Enter");
  await page.keyboard.press("Escape");
  await expect(button(page, "Resume from notify")).toBeFocused();
  expect(await decisionOf("by-keys")).toMatchObject({ orders: [], gate: { action: "resume" } });
});

test("a manual resume shows its order, can be cancelled, and is carried out by the next run", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "manual"));
  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator("pre")).toContainText((await decisionOf("manual")).orders[0].id);
  await button(dialog, "Cancel the resume").click();
  await expect(dialog).toContainText("A person cancelled it. Nothing ran.");
  await button(dialog, "Close").click();

  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  await report(server, "manual", { runId: "by-hand", status: "running", lastStage: "save" });
  await expect(page.getByRole("heading", { level: 1, includeHidden: true })).toContainText(
    "It is resuming from “notify”",
  );
  await report(server, "manual", { runId: "by-hand", status: "succeeded", lastStage: "notify", external: "confirmed" });
  await expect(dialog).toContainText("The run succeeded");
});

test("only an http(s) ref becomes a link", async ({ page }) => {
  const url = await savedNotNotified(server, "refs");
  const refs = ["javascript:alert(1)", `${server.url}/jobs`];
  await report(server, "refs", {
    effects: refs.map((ref) => ({ key: ref.slice(0, 4), stage: "notify", state: "unknown", ref })),
  });
  await visit(page, url);
  const record = page.getByRole("region", { name: "The run's record" });
  await expect(record).toContainText(refs[0]);
  await expect(record.getByRole("link")).toHaveText([refs[1]]);
});
