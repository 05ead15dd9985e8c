import { button, expect, expectNoSidewaysScroll, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { savedNotNotified, verdict } from "./support/browser-decision";
import { startReceiver } from "./support/receiver";

const server = serverForThisFile();

test("a stop reaches a channel, and whoever takes it shows on everyone's open pages", async ({ page, browser }) => {
  await signInAs(page, server, "responder", "First responder");
  await savedNotNotified(server, "unheard");
  await visit(page, server.url);
  await expect(page.getByText("No alert channel is set up, so nobody will be notified")).toBeVisible();

  const receiver = await startReceiver();
  const other = await browser.newPage({ viewport: { width: 375, height: 720 } });
  try {
    await server.ok("POST", "/channels", { body: receiver.channel("ops") });
    await savedNotNotified(server, "report");
    await expect(page.getByText("No alert channel is set up")).toBeHidden();
    const message = () => receiver.messages("ops").find(({ about }) => about?.job === "report");
    await expect.poll(message).toBeDefined();

    await signInAs(other, server, "responder", "Second responder");
    await visit(other, message().link.url);
    const panel = other.getByRole("region", { name: "Assignee and alert" });
    await expect(panel).toContainText("Nobody has taken this stop.");

    await button(page, "I'm on it: report 2026-10-02").click();
    await expect(panel).toContainText("Taken by First responder.");
    await expect(panel).toContainText("Delivered to ops");
    await expect(verdict(other)).toHaveText("Saved, not notified");
    await expectNoSidewaysScroll(other);

    await button(panel, "Take over").click();
    await expect(page.getByRole("row", { name: /report/ })).toContainText("Second responder");
    await button(panel, "Unassign").click();
    await expect(button(page, "I'm on it: report 2026-10-02")).toBeVisible();
  } finally {
    await other.close();
    await receiver.stop();
  }
});
