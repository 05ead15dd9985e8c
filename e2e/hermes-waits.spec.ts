import { expectAccessible, button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { decisionUrl } from "./support/browser-decision";
import { hermesHome, hermesTime, startSync, type HermesHome } from "./support/hermes-home";

const server = serverForThisFile();
let home: HermesHome;

test.beforeEach(() => void (home = hermesHome()));
test.afterEach(() => home.remove());

test("what Hermes is going to do by itself is left to it, and a void can be undone", async ({ page }) => {
  const at = hermesTime(Date.now() + 300_000);
  const retried = home.job({ name: "Morning digest", next_run_at: at, unreachable_retry: { attempt: 1, at } });
  const failed = home.attempt(retried, "failed", { error: "Connection error." });
  const chatty = home.job({ name: "Inbox summary", deliver: "bot-chat" });
  const queued = home.attempt(chatty, "completed", { delivery_outcome: "queued", output: "3 new items" });
  await startSync(server, await server.jobToken(), home.path).ended;
  await signInAs(page, server, "responder");
  const card = page.getByRole("region", { name: "In Hermes" });

  await visit(page, decisionUrl(server, retried.name, failed.id));
  await expect(page.getByText("To handle it yourself, stop it in Hermes: pause the job")).toBeVisible();
  await expect(card).toContainText("Hermes will rerun this at");
  await expect(page.getByRole("button", { name: /by hand|^Skip/ })).toHaveCount(0);
  await expectAccessible(page);

  await visit(page, decisionUrl(server, chatty.name, queued.id));
  await expect(card).toContainText("Hermes will deliver it to bot-chat automatically.");
  await expect(page.getByText(/send the saved output by hand|I did the rest by hand/)).toHaveCount(0);

  const records = page.getByRole("region", { name: "Records" });
  await records.locator("summary").click();
  for (const [open, badges] of [
    ["Void…", 1],
    ["Undo the void…", 0],
  ] as const) {
    await button(page, open).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByRole("textbox").fill("Checked in the chat");
    await dialog.locator("[type=submit]").click();
    await expect(records.getByText("Voided", { exact: true })).toHaveCount(badges);
  }
  await expect(card).toContainText("Hermes will deliver it to bot-chat automatically.");
});
