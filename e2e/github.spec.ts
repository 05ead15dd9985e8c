import { button, serverForThisFile, expect, expectAccessible, signInAs, test, visit } from "./support/browser";
import { answer, decisionUrl, resumeFrom } from "./support/browser-decision";
import { APP, privateKey, startGithub } from "./support/github/stand-in";
import { DIAMOND } from "./support/github/workflows";
import { periodOf, periodsOf } from "./support/stops";

const server = serverForThisFile();

test("an admin adds a GitHub App, reads why a workflow failed, and reruns its failed branch", async ({ page }) => {
  const github = await startGithub();
  try {
    const workflow = github.push("acme/billing", "close.yml", DIAMOND);
    github.broken.set("Send invoices", "failure");
    github.start(workflow, { createdAt: Math.floor(Date.now() / 1000 - 10) * 1000 });
    github.broken.clear();
    github.logs.text = "2026-10-02T03:40:01.0000000Z 550 <b>mailbox</b> is full\n";

    await signInAs(page, server, "admin");
    await visit(page, `${server.url}/settings/sources`);
    await button(page, "Add GitHub Actions…").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Address").fill(github.url);
    await dialog.getByLabel("Sign in with").selectOption("app");
    await dialog.getByLabel("Client ID or App ID").fill(APP.appId);
    await dialog.getByLabel("Installation ID").fill(APP.installationId);
    await dialog.getByLabel("Private key").fill(privateKey());
    await expectAccessible(page);
    await button(dialog, "Add").click();

    const job = "billing: Nightly close";
    await expect.poll(() => periodsOf(server, job).catch(() => [])).toHaveLength(1);
    const { period } = (await periodsOf(server, job))[0];
    await visit(page, decisionUrl(server, job, period));
    const evidence = page.getByRole("region", { name: "What GitHub Actions shows" });
    await expect(evidence).toContainText(/Send invoices.*Do the work.*failure.*Complete job.*success/);
    await button(evidence, /last lines/).click();
    await expect(evidence).toContainText("550 <b>mailbox</b> is full");
    await expectAccessible(page);

    await answer(page, { not_running: "Yes", "done:extract": "Yes", "done:ledger": "Yes", "done:invoices": "No" });
    await resumeFrom(page, "invoices");
    await expect.poll(periodOf(server, job, period).verdict).toBe("ok/reported");
    expect(github.effects).toEqual(["Extract sales", "Post to the ledger", "Send invoices", "report"]);
  } finally {
    await github.stop();
  }
});
