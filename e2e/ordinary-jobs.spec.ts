import { expectAccessible, button, expect, serverForThisFile, signInAs, visit } from "./support/browser";
import { decisionUrl, PERIOD, report, verdict } from "./support/browser-decision";
import { test } from "./support/browser-host";

const server = serverForThisFile();

test.beforeEach(({ page }) => signInAs(page, server, "admin"));

test("a job that is switched to safe reads Failed, and is resumed with one confirmation", async ({ page }) => {
  await server.ok("PUT", "/jobs/poller", { body: { stages: [{ name: "run", kind: "save" }] } });
  await report(server, "poller", { status: "failed", exitCode: 1 });
  await visit(page, decisionUrl(server, "poller"));
  const safe = page.getByRole("switch", { name: "Safe to run again" });
  await safe.click();
  await button(page, "Turn on").click();
  await expectAccessible(page);
  expect((await server.ok("GET", "/jobs/poller")).catchUp).toBe("each");
  await page.getByRole("dialog").getByRole("combobox").selectOption("same_result");
  await button(page, "Turn on").click();
  await expect(safe).toBeChecked();
  await expect(verdict(page)).toHaveText("Failed");
  await expectAccessible(page);

  await visit(page, server.url);
  await expect(
    page
      .getByRole("row", { name: /poller/ })
      .locator("[data-tone]")
      .first(),
  ).toHaveText("Failed");
  await page.goto(`${server.url}/wall`);
  await expect(page.locator("[data-stop]", { hasText: "poller" })).toContainText("Failed");

  await visit(page, decisionUrl(server, "poller"));
  await button(page, "Resume from run").click();
  await expect(page.getByRole("dialog")).toContainText("no run of this period is still running");
  await button(page, "Request resume from run").click();
  await expect(page.getByRole("dialog").getByText(/^Requested by/)).toBeVisible();

  await visit(page, `${server.url}/jobs/poller`);
  await safe.click();
  await button(page, "Turn off").click();
  await expect(safe).not.toBeChecked();
  expect((await server.ok("GET", "/jobs/poller")).stages).toEqual([{ name: "run", kind: "save" }]);
});

test("the form gives the host's new line, and the old line's schedule waits with both values", async ({
  page,
  newHost,
}) => {
  const host = await newHost(server);
  host.write("your-job.sh", "#!/bin/sh\n");
  const oldLine = "resumegate run --job nightly --cron '0 3 * * *' --time-zone UTC -- ./your-job.sh";
  await host.sh(oldLine);
  await visit(page, `${server.url}/jobs/nightly?tab=settings`);
  await page.getByLabel("Alert after").fill("3");
  await page.getByLabel("The command works on its own period").check();
  await page.getByLabel("Apart from its items").check();
  await expect(page.getByText("Change the job on its host too")).toBeHidden();
  await page.getByLabel("Cron line").fill("30 4 * * *");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  const newLine = await page.getByRole("group", { name: "The new line" }).locator("pre").innerText();
  expect(newLine).toMatch(/^30 4 \* \* \* .*--cron '30 4 \* \* \*' --time-zone UTC/);
  await expectAccessible(page);

  await host.sh(newLine.replace("30 4 * * * ", ""));
  const saved = { alertAfter: 3, worksOnPeriod: true, restSafe: true, schedule: { cron: "30 4 * * *" } };
  expect(await server.ok("GET", "/jobs/nightly")).toMatchObject({ ...saved, pendingChange: null });

  await host.sh(oldLine);
  const row = page.getByRole("region", { name: "The host asks to change this job" }).getByRole("row").last();
  await expect(row).toHaveText(/^Schedule.*04:30.*03:00/);
  await expectAccessible(page);
});

test("the form gives a job of a resumegate.yaml a file that the runner takes", async ({ page, newHost }) => {
  const host = await newHost(server);
  host.write("load.sh", "#!/bin/sh\n");
  host.write(
    "resumegate.yaml",
    JSON.stringify({ jobs: { etl: { stages: [{ name: "a", kind: "save", run: "true" }] } } }),
  );
  await host.sh(`resumegate run etl --period ${PERIOD}`);
  await visit(page, `${server.url}/jobs/etl?tab=settings`);
  await page.getByLabel("Stage name").fill("load");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();

  host.write("resumegate.yaml", await page.getByRole("group", { name: "resumegate.yaml" }).locator("pre").innerText());
  expect(await host.sh("resumegate run etl --period 2026-10-03")).toBe(0);
  expect((await server.ok("GET", "/jobs/etl")).pendingChange).toBeNull();
});

test("a host whose clock differs is named on the job's page and the health page, until it agrees", async ({ page }) => {
  const start = (runId: string, aheadMs: number) => {
    const hostTime = new Date(Date.now() + aheadMs).toISOString();
    const known = {
      kind: "wrapped",
      mentionsPeriod: false,
      canSkip: false,
      atTerminal: false,
      deadRuns: [],
      keptRuns: [],
    };
    const runner = { ...known, claim: runId, hostKey: "db-1", hostTime };
    return server.ok("POST", "/leases", { body: { job: "skewed", runId, host: "db-1", runner } });
  };
  await start("one", 3 * 3_600_000 + 30_000);
  const words = page.getByText("The clock of db-1 is 3 h ahead of the server's.");
  for (const path of ["/jobs/skewed", "/health"]) {
    await visit(page, server.url + path);
    await expect(words).toBeVisible();
    await expectAccessible(page);
  }
  expect((await page.request.get(`${server.url}/api/health`)).status()).toBe(200);
  await start("two", 0);
  await expect(words).toBeHidden();
});
