import { customers } from "../examples/invoices/customers.mjs";
import { readMails } from "../examples/invoices/mail-server/mailbox.mjs";
import { button, demoForThisFile, expect, expectAccessible, live, test } from "./support/browser";
import { answer, checklistItem, verdict } from "./support/browser-decision";
import { DEMO_JOBS } from "./support/demo";

const demo = demoForThisFile();
test.use({ ownTab: true });

const COUNTS = "311 sent, 1 in doubt, 188 not tried";
const IN_DOUBT = "customer-312@example.com";

test("the demo's mailer is finished in at most eight clicks, and each customer has one mail", async ({ page }) => {
  const job = DEMO_JOBS.mailerCutOff;
  const period = await demo.period(job);
  const everyone = customers.map(({ email }) => email);
  const mailed = () => readMails(demo.files).map(({ to }) => to);
  let clicks = 0;
  await page.exposeFunction("countClick", () => clicks++);
  await page.addInitScript("addEventListener('pointerdown', () => countClick(), true)");
  expect(mailed()).toEqual(everyone.slice(0, 312));

  await page.goto(demo.signInLink);
  await live(page);
  const link = page.getByRole("link", { name: `${job} ${period}` });
  await expect(page.getByRole("row").filter({ has: link })).toContainText(COUNTS);
  await link.click();
  await expect(button(page, "Continue with 188 items")).toBeDisabled();
  await expect(page.getByText(COUNTS).first()).toBeInViewport();
  await answer(page, { not_running: "Yes" });

  const question = checklistItem(page, "items:send");
  await expect(question).toContainText(IN_DOUBT);
  const opening = page.waitForEvent("popup");
  await question.getByRole("link", { name: /^http/ }).click();
  const mailServer = await opening;
  await expect(mailServer.getByRole("listitem").first()).toContainText(IN_DOUBT);
  await expectAccessible(mailServer);

  await answer(page, { "items:send": "Yes", rest_safe: "Yes", resend_allowed: "Yes" });
  await button(page, "Continue with 188 items").click();
  await button(page, "Request resume for 188 items").click();

  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
  // The row, four answers, a look at the mail server, Continue and its confirmation.
  expect(clicks).toBe(8);
  expect(mailed()).toEqual(everyone);
  await mailServer.reload();
  await expect(mailServer.getByText("It holds 500 mails, and no duplicates.")).toBeVisible();
});
