import type { Page } from "@playwright/test";
import { expectAccessible, button, expect, serverForThisFile, signInAs, visit } from "./support/browser";
import {
  answer,
  checklistItem,
  decisionUrl,
  MESSAGE_LOST,
  PERIOD,
  report,
  resumeFrom,
  savedNotNotified,
  verdict,
} from "./support/browser-decision";
import { test } from "./support/browser-host";

const server = serverForThisFile();
const decisionOf = (job: string) => server.ok("GET", "/decision", { query: { job, period: PERIOD } });
const copied = (page: Page) => page.getByRole("dialog").locator("pre").innerText();
const NOTHING_WRITTEN = { not_running: "Yes", "done:run": "No" };

test.beforeEach(({ page }) => signInAs(page, server, "admin"));

test("the dialog of a plain wrapped command says that all of it runs again", async ({ page, newHost }) => {
  const host = await newHost(server);
  await host.sh(`resumegate run --job mailer --period ${PERIOD} -- false`);
  await visit(page, decisionUrl(server, "mailer"));
  await answer(page, NOTHING_WRITTEN);
  await button(page, "Resume from run").click();

  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("The whole command runs again, including anything that it sends.");
  await expect(dialog).not.toContainText("Nothing");
  await expectAccessible(page);
  await button(dialog, "Request resume from run").click();
  await expect(dialog.locator("pre")).toHaveText(/^resumegate resume /);
  await expect(dialog).toContainText(`usual command with --period ${PERIOD}`);
});

test("a job known only by its records is resumed by the page's own record", async ({ page, newHost }) => {
  const job = `it's $(a) "report"`;
  await visit(page, await savedNotNotified(server, job));
  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  await expect(page.getByText("resumegate resume")).toHaveCount(0);
  await expect(page.getByRole("dialog")).toContainText(`for ${PERIOD}, where it usually runs. Run only “notify”`);
  await expectAccessible(page);

  const [host, command] = [await newHost(server), await copied(page)];
  expect([await host.sh(command), await host.sh(command)]).toEqual([0, 0]);
  expect(await decisionOf(job)).toMatchObject({ state: "ok", orders: [{ status: "finished" }], runs: { length: 2 } });
});

test("a pinged job is resumed by the page's own ping", async ({ page, newHost }) => {
  const host = await newHost(server);
  await server.ok("PUT", "/jobs/pinged", { body: { stages: [{ name: "run", kind: "save" }] } });
  const { byUuid } = await server.ok("POST", "/jobs/pinged/ping-addresses", { body: {} });
  await host.sh(`curl -fsS '${byUuid}/fail?period=${PERIOD}'`);
  await visit(page, decisionUrl(server, "pinged"));
  await answer(page, { not_running: "Yes", "done:run": "No" });
  await resumeFrom(page, "run");

  expect(await copied(page)).toContain(`${byUuid}?order=`);
  expect(await host.sh(await copied(page))).toBe(0);
  expect(await decisionOf("pinged")).toMatchObject({ state: "ok", orders: [{ status: "finished" }] });
});

test("the stages that were not begun are confirmed with one click", async ({ page, newHost }) => {
  const host = await newHost(server);
  const stages = ["a", "b", "c", "d", "e"].map((name) => ({ name, kind: "save", run: `test ${name} != b` }));
  host.write("resumegate.yaml", JSON.stringify({ jobs: { five: { stages } } }));
  await host.sh(`resumegate run five --period ${PERIOD}`);
  await visit(page, decisionUrl(server, "five"));
  await expect(page.getByText("never started: c, d, e.")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Answer “not done” for all 3").click();
  await expect(checklistItem(page, "done:e")).toContainText("No");
  await expect(page.getByText("3 of 6 answered")).toBeVisible();
  await answer(page, { not_running: "Yes", "done:a": "Yes", "done:b": "No" });
  await expect(button(page, "Resume from b")).toBeEnabled();
});

test("a run that does not say how far it came has no stage confirmed for it", async ({ page }) => {
  await server.ok("PUT", "/jobs/vague", { body: { stages: ["a", "b", "c"].map((name) => ({ name, kind: "save" })) } });
  await report(server, "vague", { status: "failed" });
  await visit(page, decisionUrl(server, "vague"));
  await expect(checklistItem(page, "done:c")).toBeVisible();
  await expect(button(page, /as not done/)).toHaveCount(0);
});

test("a repaired variable is named, and its latest value is used only when chosen", async ({ page, newHost }) => {
  const host = await newHost(server);
  host.write("upload.sh", '#!/bin/sh\necho "$BUCKET" >> used\ntest "$BUCKET" = new-bucket\n');
  await host.sh(`BUCKET=old-bucket resumegate run --job upload --period ${PERIOD} -- ./upload.sh`);
  await host.sh("BUCKET=new-bucket resumegate run --job upload --period 2026-10-03 -- ./upload.sh");
  await visit(page, decisionUrl(server, "upload"));
  await answer(page, { ...NOTHING_WRITTEN, newer_safe: "Yes" });
  await button(page, "Resume from run").click();

  await expect(page.getByRole("dialog")).toContainText("BUCKET");
  expect(await page.content()).not.toContain("-bucket");
  await expect(page.getByLabel("Use the latest values")).not.toBeChecked();
  await page.getByLabel("Use the latest values").check();
  await button(page, "Request resume from run").click();
  expect(await host.sh(await copied(page))).toBe(0);
  expect(host.read("used")).toBe("old-bucket\nnew-bucket\nnew-bucket\n");
});

test("a declined resume gives its cause and its remedy on the stop's page", async ({ page, newHost }) => {
  const host = await newHost(server);
  await host.sh(`mkdir gone && cd gone && resumegate run --job moved --period ${PERIOD} -- false; rmdir ../gone`);
  await visit(page, decisionUrl(server, "moved"));
  await answer(page, NOTHING_WRITTEN);
  await resumeFrom(page, "run");
  await host.sh(await copied(page));

  await visit(page, page.url());
  await expect(page.getByText("The folder that the command was started in is gone.", { exact: true })).toBeVisible();
  await expect(page.getByText(/^Put the folder back/)).toContainText(`--period ${PERIOD}`);
  await expectAccessible(page);

  await answer(page, NOTHING_WRITTEN);
  await resumeFrom(page, "run");
  await expect(page.getByRole("dialog")).toContainText("The host declined the last resume.");
  await host.sh(`resumegate run --job moved --period ${PERIOD} -- false`);
  expect((await decisionOf("moved")).orders.at(-1).runId).not.toBeNull();
});

test("a start that was dropped says why, under the headline", async ({ page }) => {
  const refusal = { cause: "done", period: "2026-09-26", expectedAt: "2026-09-26T00:00:00Z", dropped: true };
  await report(server, "weekly", { status: "refused", reason: "The server's own words.", refusal });
  await visit(page, decisionUrl(server, "weekly"));
  await expect(verdict(page)).toHaveText("Start refused");
  await expect(page.getByTestId("refusal")).toHaveText(/its scheduled time is 2026-09-26.*2026-09-26 was already done/);
  await expect(page.getByText("The server's own words.")).toBeHidden();
  await expectAccessible(page);
});

test("a late resume of a wrapped command asks which day it works on", async ({ page, newHost }) => {
  const host = await newHost(server);
  await host.sh("resumegate run --job dated --cron '0 3 * * *' --time-zone UTC --period day -- false");
  await host.sh(`resumegate run --job dated --period ${PERIOD} -- false`);
  await visit(page, decisionUrl(server, "dated"));
  await answer(page, NOTHING_WRITTEN);
  await expect(checklistItem(page, "same_work")).toContainText(`will it process ${PERIOD} rather than today?`);
  await expectAccessible(page);
  await checklistItem(page, "same_work").getByRole("link", { name: "Say so in the job's settings" }).click();
  await expect(page.getByLabel("The command works on its own period")).toBeVisible();
});

test("a resume that waits for another period's run says so", async ({ page }) => {
  await visit(page, await savedNotNotified(server, "held", { overlap: "hold" }));
  await report(server, "held", { period: "2026-10-03", runId: "20261003T000002Z-9f3a1c7e", status: "running" });
  await answer(page, MESSAGE_LOST);
  await resumeFrom(page, "notify");
  await expect(page.getByRole("dialog")).toContainText("will wait until the run of 2026-10-03 has ended");
  await expect(page.getByRole("dialog").locator("pre")).toHaveText(/^resumegate resume /);
});
