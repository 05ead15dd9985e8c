import { button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import {
  agentFor,
  answer,
  checklistItem,
  decisionUrl,
  MESSAGE_LOST,
  PERIOD,
  report,
  savedNotNotified,
} from "./support/browser-decision";

const server = serverForThisFile();
const SENT = { probe: "check", stage: "notify", result: "found", detail: "message 17" };

test.beforeEach(({ page }) => signInAs(page, server, "responder"));

test("findings arrive beside their items, and one that contradicts an answer locks until checked again", async ({
  page,
}) => {
  await visit(page, await savedNotNotified(server, "probed"));
  await expect(page.getByText("No agent is online, so the host has not been inspected")).toBeVisible();
  const find = await agentFor(server, "probed");
  await visit(page, page.url());
  await expect(page.getByText("Waiting for db-host to inspect the host")).toBeVisible();

  await find(
    { probe: "process", result: "absent" },
    { probe: "artifact", stage: "save", result: "cannot_tell" },
    { probe: "input", result: "found", rows: 12 },
    SENT,
  );
  await expect(checklistItem(page, "not_running")).toContainText(/No process is running.*db-host · .*\d\d:\d\d/);
  await expect(checklistItem(page, "done:save").getByText("Cannot tell if the file is complete")).toHaveAttribute(
    "data-tone",
    "tone-amber",
  );
  await expect(page.getByRole("region", { name: "The host" })).toContainText(/will not help.*12 rows/);

  await answer(page, MESSAGE_LOST);
  await expect(
    page.getByText("The answer on delivery of “notify” is “No”, but the host reports “Found at the destination”."),
  ).toBeVisible();
  await expect(checklistItem(page, "done:notify")).toContainText("Contradicts the answer");
  await button(page, "Inspect again").first().click();
  await expect(page.locator("[data-probes=checked]")).toBeHidden();
  await expect(button(page, "Resume from notify")).toBeDisabled();

  await find({ ...SENT, result: "absent" });
  await expect(button(page, "Resume from notify")).toBeEnabled();
});

test("a result that no record told of locks the resume, and says what lifts it", async ({ page }) => {
  await report(server, "stray", { status: "failed", failedStage: "fetch" });
  await (
    await agentFor(server, "stray")
  )(SENT);
  await visit(page, decisionUrl(server, "stray"));
  await expect(page.getByText("No run has reported delivery of “notify”")).toBeVisible();
  await expect(page.getByText("remove it and inspect again")).toBeVisible();
});

test("an old finding is not shown as a good one", async ({ page }) => {
  const url = await savedNotNotified(server, "stale", { answerTtlSeconds: 1 });
  await (
    await agentFor(server, "stale")
  )({ probe: "process", result: "absent" });
  const decision = () => server.ok("GET", "/decision", { query: { job: "stale", period: PERIOD } });
  await expect.poll(async () => (await decision()).probes.reports[0].lapsed).toBe(true);
  await visit(page, url);
  await expect(page.getByText("Out of date: No process is running")).toHaveAttribute("data-tone", "tone-gray");
  await expect(page.getByText("too long ago to rely on")).toBeVisible();
});

test("moving the job is suggested only where the host was off", async ({ page }) => {
  await server.ok("PUT", "/jobs/missed", {
    body: {
      schedule: { cron: "0 9 1 1 *", timeZone: "UTC" },
      since: new Date(Date.now() - 367 * 86_400_000).toISOString(),
    },
  });
  const stops = async () =>
    (await server.ok("GET", "/periods", { query: { job: "missed", state: "not_started" } })).items;
  await expect.poll(stops).not.toEqual([]);
  const [{ period, version }] = await stops();
  const find = (result) =>
    server.ok("POST", "/probes", {
      body: { job: "missed", period, version, round: 0, agent: "db-host", findings: [{ probe: "host_up", result }] },
    });

  await visit(page, decisionUrl(server, "missed", period));
  await expect(page.getByText("It is not known whether the host was off")).toBeVisible();
  await find("found");
  await expect(page.getByText("Moving the job to another host will not help")).toBeVisible();
  await find("absent");
  await expect(page.getByText("Moving the job to a host that stays on may help")).toBeVisible();
  await expect(page.getByText("will not help")).toBeHidden();
});

test.describe("in Japanese", () => {
  test.use({ locale: "ja" });

  test("a refused start shows its cause and the period that held it up, whose run's notes are there", async ({
    page,
  }) => {
    await report(server, "busy", { status: "running", notes: ["<b>3 of 9</b>"] });
    const start = (period) =>
      server.ok("POST", "/leases", { body: { job: "busy", period, runId: period, host: "db-host" } });
    await start(PERIOD);
    await start("2026-10-03");
    await visit(page, decisionUrl(server, "busy", "2026-10-03"));
    const refused = page.getByRole("region", { name: "拒否された開始" });
    await expect(refused).toContainText(`${PERIOD} の実行がまだ続いていました。`);
    await refused.getByRole("link", { name: PERIOD }).click();
    await expect(refused).toContainText(`${PERIOD} はすでに実行中でした。db-host`);
    await expect(page.getByRole("region", { name: "実行記録" })).toContainText("<b>3 of 9</b>");
  });
});
