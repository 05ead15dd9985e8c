import { expectAccessible, button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { answer, decisionUrl, resumeFrom } from "./support/browser-decision";
import { hermesHome, hermesTime, startSync, type HermesHome } from "./support/hermes-home";

const server = serverForThisFile();
let home: HermesHome;

test.beforeEach(() => void (home = hermesHome()));
test.afterEach(() => home.remove());

test("a failed delivery shows the ledger, the output and the notepad, and offers no rerun", async ({ page }) => {
  const at = Date.now() - 600_000;
  const job = home.job({
    name: "Morning digest",
    last_run_at: hermesTime(at + 59_000),
    last_delivery_error: "HTTP 502",
  });
  const output = "<b>3 new items</b>\nAuthorization: Bearer abcdefghijklmnopqrstuvwxyz";
  const { id } = home.attempt(job, "completed", { at, output });
  home.note(job, "last_item", "item-1003");
  await startSync(server, await server.jobToken(), home.path).ended;

  await signInAs(page, server, "responder");
  await visit(page, decisionUrl(server, job.name, id));
  const card = page.getByRole("region", { name: "In Hermes" });
  await expect(card.getByRole("group", { name: "Ledger" })).toContainText(/Completed.*Failed.*HTTP 502/);
  await expect(card.getByRole("group", { name: "Notepad" })).toContainText("item-1003");
  await expect(card.locator("pre")).toHaveText(/^<b>3 new items<\/b>/);
  await expect(card).toContainText(/send the saved output by hand.*last delivery failed: HTTP 502/s);
  expect(await page.content()).not.toContain("abcdefghijklmnop");
  await answer(page, {
    not_running: "Yes",
    "done:run": "Yes",
    "done:deliver": "No",
    notepad_agrees: "Yes",
    resend_allowed: "Yes",
  });
  await expect(button(page, "I did the rest by hand")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Resume from/, disabled: false })).toHaveCount(0);
  await expectAccessible(page);
  await page.setViewportSize({ width: 375, height: 800 });
  await expectAccessible(page);
});

test("a crashed attempt is rerun through the watching sync", async ({ page }) => {
  const job = home.job({ deliver: "local" });
  const { id } = home.attempt(job, "running");
  const watcher = startSync(server, await server.jobToken(), home.path, ["--watch", "--every", "0.3"]);
  try {
    await signInAs(page, server, "responder");
    await expect.poll(watcher.said).toContain("Watching");
    await visit(page, decisionUrl(server, job.name, id));
    await expect(page.getByRole("region", { name: "In Hermes" })).toContainText(
      /with no process.*There is no output file/,
    );
    await answer(page, { not_running: "Yes", "done:run": "No" });
    await resumeFrom(page, "run");
    const query = { job: job.name, period: id };
    await expect.poll(() => server.ok("GET", "/decision", { query })).toMatchObject({ state: "ok" });
    expect(home.calls()).toHaveLength(1);
  } finally {
    await watcher.stop();
  }
});
