import {
  expectAccessible,
  button,
  expect,
  expectNoSidewaysScroll,
  serverForThisFile,
  signInAs,
  test,
  visit,
} from "./support/browser";
import { startMailServer } from "./support/mail-server";
import { startReceiver } from "./support/receiver";

const server = serverForThisFile();

test("an admin adds a channel, sees a test fail and then pass, edits it, and removes it", async ({ page }) => {
  const receiver = await startReceiver(() => ({ status: 404 }));
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  await page.getByRole("link", { name: "Channels" }).click();
  await expect(page.getByText("Nobody will be notified when a job stops")).toBeVisible();

  const dialog = page.getByRole("dialog");
  await button(page, "Add a channel").click();
  await dialog.getByLabel("Channel name").fill("<b>Ops</b>");
  await dialog.getByLabel("Service").selectOption("Signed webhook");
  await dialog.getByLabel("Webhook address").fill("not an address");
  await dialog.getByLabel("Or jobs with these tags").fill("sales\nnightly");
  await dialog.getByLabel("Send a daily summary").uncheck();
  await dialog.getByLabel("Set quiet hours").check();
  await dialog.getByLabel("Time zone").fill("Asia/Tokyo");
  await button(dialog, "Add the channel").click();
  await expect(dialog.getByRole("alert")).toContainText("Give an http or https address.");
  await expectAccessible(page);
  await dialog.getByLabel("Webhook address").fill(`${receiver.url}/private-path`);
  await button(dialog, "Add the channel").click();
  await expect(page.getByText(/^whsec_/)).toBeVisible();
  await button(page, "I have copied it").click();

  const row = page.getByRole("listitem").filter({ hasText: "<b>Ops</b>" });
  await expect(row).toContainText("Not tested yet");
  await expect(row).toContainText("Tags: sales, nightly · No summary · Quiet 22:00–07:00 · Asia/Tokyo");
  await button(row, "Send a test").click();
  await expect(row.getByRole("alert")).toContainText("HTTP 404");
  await expect(row).toContainText("Failing");

  await button(row, "Edit").click();
  await expect(dialog.getByLabel("Webhook address")).toHaveValue("");
  await dialog.getByLabel("Language of messages").selectOption("日本語");
  await button(dialog, "Save").click();
  await expect(row).toContainText("Tags: sales, nightly · No summary · Quiet 22:00–07:00 · Asia/Tokyo · 日本語");
  receiver.answer = () => ({ status: 200 });
  await button(row, "Send a test").click();
  await expect(row).toContainText("Working");
  expect(receiver.messages("private-path")).toMatchObject([{ title: "Resumegateからのテスト通知" }]);
  expect(await (await page.request.get(page.url())).text()).not.toMatch(/private-path|whsec_/);
  await expectAccessible(page);

  await row.getByRole("link", { name: "History" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Sent/, /Failed.*HTTP 404/]);
  await page.setViewportSize({ width: 375, height: 700 });
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
  await button(page, "Remove").click();
  await button(dialog, "Remove").click();
  await expect(page.getByText("Nobody will be notified when a job stops")).toBeVisible();
  await receiver.stop();
});

test("the e-mail form makes a channel that reaches an SMTP server", async ({ page }) => {
  const mail = await startMailServer();
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings/channels`);
  await button(page, "Add a channel").click();
  const { host, port, from } = mail.settings;
  const fields = { "Channel name": "Mail", "SMTP server": host, Port: `${port}`, From: from };
  for (const [label, text] of Object.entries({ ...fields, To: "a@example.com, b@example.com" })) {
    await page.getByRole("dialog").getByLabel(label, { exact: true }).fill(text);
  }
  await page.getByLabel("Encryption").selectOption("none");
  await page.getByLabel("Send a daily summary").uncheck();
  await button(page, "Add the channel").click();
  await button(page.getByRole("listitem").filter({ hasText: "Mail" }), "Send a test").click();
  await expect(page.getByText("The SMTP server accepted the test.")).toBeVisible();
  expect(mail.mails).toMatchObject([{ recipients: ["a@example.com", "b@example.com"] }]);
  await mail.stop();
});
