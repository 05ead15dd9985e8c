import { button, expect, expectAccessible, serverForThisFile, signInAs, throughDialog, visit } from "./support/browser";
import { decisionUrl, verdict } from "./support/browser-decision";
import { test } from "./support/browser-host";
import { dayBefore } from "./support/chain";

const server = serverForThisFile();
const RUNBOOK = "https://wiki.example.com/ops/backup";

test("a backup that usually takes 20 minutes and exits with 0 after two seconds is not green once its range is confirmed", async ({
  page,
  newHost,
}) => {
  const host = await newHost(server);
  const backUp = (period: string) =>
    host.sh(`resumegate run --job backup --period ${period} -- sh -c 'sleep 2; echo > dump; resumegate artifact dump'`);
  const definition = { stages: [{ name: "run", kind: "save" }], owner: "Database team", runbook: RUNBOOK };
  await server.ok("PUT", "/jobs/backup", { body: definition });
  const history = [9, 8, 7, 6, 5, 4, 3].map((days) => ({
    job: "backup",
    period: dayBefore(days),
    runId: `run-${days}`,
    status: "succeeded",
    startedAt: `${dayBefore(days)}T02:00:00Z`,
    lastSeenAt: `${dayBefore(days)}T02:20:0${days}Z`,
    artifact: { bytes: 3e9 },
  }));
  await server.ok("POST", "/records", { body: history });

  await signInAs(page, server, "responder");
  await visit(page, `${server.url}/jobs/backup`);
  const card = page.getByRole("region", { name: "Expected ranges" });
  await expect(card).toContainText("Suggested: 6 min to 1 h 1 min");
  await button(card, "Review the suggested ranges").click();
  const duration = page.getByRole("group", { name: "Duration" });
  await duration.getByLabel("Maximum").fill("5");
  await button(page, "Confirm the ranges").click();
  await expect(duration).toContainText("The maximum cannot be less than the minimum.");
  await expectAccessible(page);
  await duration.getByLabel("Maximum").fill("60");
  await button(page, "Confirm the ranges").click();
  await expect(card).toContainText("6 min to 1 h");

  expect(await backUp("tonight")).toBe(0);
  await visit(page, server.url);
  await expect(page.getByRole("row", { name: /backup/ })).toContainText("Succeeded, but looks wrong");
  await visit(page, decisionUrl(server, "backup", "tonight"));
  await expect(verdict(page)).not.toHaveAttribute("data-tone", "tone-green");
  await expect(page.getByText(/^Duration: \d+(\.\d+)? s\. The expected range is 6 min to 1 h\.$/)).toBeVisible();
  await expect(page.getByText("Artifact size: 1 byte. The expected range is 1.5 GB to 6 GB.")).toBeVisible();
  await expect(page.getByText("Job owner: Database team")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open the runbook" })).toHaveAttribute("href", RUNBOOK);
  await expectAccessible(page);
  await throughDialog(button(page, "Dispute the success"), { "What is wrong with it?": "The dump is empty." });
  await expect(page.locator("[data-item]").first()).toBeVisible();

  await backUp("holiday");
  await visit(page, decisionUrl(server, "backup", "holiday"));
  await throughDialog(button(page, "Accept the success"));
  await expect(verdict(page)).toHaveAttribute("data-tone", "tone-green");
});
