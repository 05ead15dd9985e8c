import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { newPlanPath } from "@/lib/protocol/links";
import {
  button,
  clockedServerForThisFile,
  expect,
  expectAccessible,
  signInAs,
  throughDialog,
  visit,
} from "./support/browser";
import { agentFor, answer, decisionUrl } from "./support/browser-decision";
import { test as hostTest } from "./support/browser-host";
import { confirmPlan, countClicks, planProgress, planSteps, sharedQuestions } from "./support/browser-plans";
import { startReceiver, type Receiver } from "./support/receiver";
import type { TestServer } from "./support/server";

const DAY = 86_400_000;
const MIDNIGHT = Math.floor(Date.now() / DAY) * DAY;
const day = (fromToday: number) => new Date(MIDNIGHT + fromToday * DAY).toISOString().slice(0, 10);
const nineOn = (fromToday: number) => MIDNIGHT + fromToday * DAY + 9 * 3_600_000;
const link = (within: Page | Locator, name: string) => within.getByRole("link", { name, exact: true });

const test = hostTest.extend<{ receiver: Receiver }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  receiver: async ({}, provide) => {
    const receiver = await startReceiver();
    await provide(receiver);
    await receiver.stop();
  },
});

/** Notes its start and end in one log for all hosts, and fails while a file says so. */
const workScript = (log: string) => `#!/bin/sh
[ -e "broken-$1-$RESUMEGATE_PERIOD" ] && { echo "password authentication failed" >&2; exit 1; }
echo "start $1 $RESUMEGATE_PERIOD" >> ${log}
sleep 0.2
echo "end $1 $RESUMEGATE_PERIOD" >> ${log}
`;

const cronLine = (job: string, flags = "") =>
  `resumegate run --job ${job} --cron '0 9 * * *' --time-zone UTC --period day --resume agent ${flags} -- ./work.sh ${job}`;

const linesOf = (log: string) => log.split("\n").filter(Boolean);
const oneByOne = (...runs: string[]) => runs.flatMap((run) => [`start ${run}`, `end ${run}`]);

async function confirmJobs(server: TestServer, ...jobs: string[]) {
  for (const job of jobs) await server.ok("POST", `/jobs/${job}/confirm`, { body: {} });
}

test.describe("a chain", () => {
  const server = clockedServerForThisFile();
  test.use({ ownTab: true });

  test("one failed extract makes one alert, and the chain is recovered in at most ten clicks", async ({
    page,
    newHost,
    receiver,
  }) => {
    const today = day(1);
    await server.clock.set(nineOn(1));
    await server.ok("POST", "/channels", { body: receiver.channel("ops") });
    const [source, warehouse] = [await newHost(server), await newHost(server)];
    for (const host of [source, warehouse]) host.write("work.sh", workScript(join(source.home, "log")));
    source.write(`broken-orders-${today}`, "");

    expect(await source.sh(cronLine("customers"))).toBe(0);
    expect(await source.sh(cronLine("orders"))).toBe(1);
    await warehouse.sh(cronLine("load", "--needs customers --needs orders"));
    for (const report of ["sales", "stock"]) await warehouse.sh(cronLine(report, "--needs load"));
    await confirmJobs(server, "customers", "orders", "load", "sales", "stock");
    for (const host of [source, warehouse]) host.startAgent();
    await expect.poll(() => receiver.messages()).toMatchObject([{ about: { job: "orders" } }]);
    expect(linesOf(source.read("log"))).toEqual(oneByOne(`customers ${today}`));

    rmSync(join(source.home, `broken-orders-${today}`));
    await signInAs(page, server, "responder");
    const clicks = await countClicks(page);
    await visit(page, server.url);
    await expect(page.getByRole("row").filter({ hasText: today })).toContainText(["3 jobs are waiting for this"]);
    await link(page, "Recover the chain").click();

    // A whole command that failed may have written, so the extract has a checklist of its own.
    await expect(planSteps(page)).toContainText([/orders.*Needs its own checklist/, /load/, /sales/, /stock/]);
    await expect(planSteps(page).first()).toContainText("No process is running");
    await expect(button(page, "Start the plan")).toBeDisabled();
    await link(page, "Open its checklist").click();
    await answer(page, { not_running: "Yes", "done:run": "No" });
    await link(page, "Recover the chain").click();
    await expect(planSteps(page).first()).toContainText("Its own checklist is complete.");
    await expectAccessible(page);
    await confirmPlan(page);
    await expect(planProgress(page)).toHaveText("Done4 of 4 steps done");
    expect(clicks()).toBeLessThanOrEqual(10);

    const log = linesOf(source.read("log"));
    expect(log.slice(0, 6)).toEqual(oneByOne(`customers ${today}`, `orders ${today}`, `load ${today}`));
    expect(log.slice(6).sort()).toEqual(oneByOne(`sales ${today}`, `stock ${today}`).sort());
    await expect.poll(() => receiver.messages().map(({ event }) => event)).toEqual(["opened", "recovered"]);
  });
});

test.describe("missed days", () => {
  const server = clockedServerForThisFile();
  test.use({ ownTab: true });

  test("five are backfilled in at most eight clicks, and the plan stops at a failure until it is fixed", async ({
    page,
    newHost,
  }) => {
    const days = [2, 3, 4, 5, 6].map(day);
    const host = await newHost(server);
    host.write("work.sh", workScript("log"));
    host.write(`broken-export-${days[2]}`, "");
    await server.clock.set(nineOn(1));
    expect(await host.sh(cronLine("export"))).toBe(0);
    host.write("log", "");
    await confirmJobs(server, "export");
    await server.clock.set(nineOn(6) + 3_600_000);
    host.startAgent();
    await expect.poll(async () => (await server.ok("GET", "/jobs/export")).agent?.online).toBe(true);

    await signInAs(page, server, "responder");
    const clicks = await countClicks(page);
    await visit(page, server.url);
    await link(page, "Backfill 5 missed periods").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Backfill export");
    await expect(planSteps(page)).toContainText(days.map((period) => new RegExp(`${period}Will run`)));
    await confirmPlan(page);
    expect(clicks()).toBeLessThanOrEqual(8);

    await expect(page.getByText(`The plan stopped because export ${days[2]} did not succeed`)).toBeVisible();
    await expect(planProgress(page)).toHaveText("Stopped2 of 5 steps done");
    const runs = days.map((period) => `export ${period}`);
    expect(linesOf(host.read("log"))).toEqual(oneByOne(...runs.slice(0, 2)));
    await expectAccessible(page);

    rmSync(join(host.home, `broken-export-${days[2]}`));
    const planUrl = page.url();
    await link(page, `Open export ${days[2]}`).click();
    await answer(page, { not_running: "Yes", "done:run": "No", same_work: "Yes" });
    await visit(page, planUrl);
    await link(page, "Review and continue").click();
    await confirmPlan(page, "Continue the plan");
    await expect(planProgress(page)).toHaveText("Done5 of 5 steps done");
    expect(linesOf(host.read("log"))).toEqual(oneByOne(...runs));
  });
});

test.describe("wrong data", () => {
  const server = clockedServerForThisFile();

  test("a green period is redone with its reports once a lead allows it, and nobody is paged", async ({
    page,
    newHost,
    receiver,
  }) => {
    const today = day(1);
    await server.clock.set(nineOn(1));
    const host = await newHost(server);
    host.write("work.sh", workScript("log"));
    for (const line of [cronLine("load"), cronLine("sales", "--needs load")]) expect(await host.sh(line)).toBe(0);
    host.write("log", "");
    await confirmJobs(server, "load", "sales");
    await server.ok("POST", "/channels", { body: receiver.channel("ops") });
    host.startAgent();

    await signInAs(page, server, "responder");
    await visit(page, `${server.url}/jobs/load`);
    await link(page, "Run now").click();
    await expect(page.getByText(`${today} is already done`)).toBeVisible();
    await expect(page).toHaveURL(/from=/);
    await button(page, `Redo ${today}`).click();
    await expect(page.getByText("this plan does not redo them: sales.")).toBeVisible();

    await visit(page, decisionUrl(server, "load", today));
    await link(page, "Redo").click();
    await expect(planSteps(page)).toContainText([/load.*Will run/, /sales.*Will run/]);
    await expect(sharedQuestions(page).first()).toBeDisabled();
    await expect(button(page, "Ask a lead")).toBeDisabled();
    await page.getByLabel("What was wrong with the data?").fill("The prices were in cents.");
    await button(page, "Ask a lead").click();
    await expect(page.getByText("This plan is waiting for a lead")).toBeVisible();
    await link(page, "Review and continue").click();
    await expect(button(page, "Continue the plan")).toHaveAccessibleDescription(/only a lead can continue it/);
    expect(host.read("log")).toBe("");

    await signInAs(page, server, "lead");
    await visit(page, `${server.url}/plans`);
    await link(page, "Redo of load").click();
    await link(page, "Review and continue").click();
    await expect(page.getByText("Is it safe for sales to do “run” a second time?")).toBeVisible();
    await expect(page.getByText("The prices were in cents.")).toBeVisible();
    await confirmPlan(page, "Continue the plan");
    await expect(planProgress(page)).toHaveText("Done2 of 2 steps done");
    expect(linesOf(host.read("log"))).toEqual(oneByOne(`load ${today}`, `sales ${today}`));
    expect(receiver.requests).toEqual([]);
  });
});

test.describe("on a phone", () => {
  const server = clockedServerForThisFile();
  test.use({ viewport: { width: 375, height: 720 } });

  /** Defines a daily job, and gives the preview of its last so many days. */
  async function missedDays(job: string, count: number, definition = {}): Promise<string> {
    const schedule = { cron: "0 0 * * *", timeZone: "UTC" };
    await server.ok("PUT", `/jobs/${job}`, { body: { schedule, period: { unit: "day", offset: 0 }, ...definition } });
    return server.url + newPlanPath({ job, from: day(-count), to: day(-1) });
  }

  test("a plan of 1,000 steps is started, says what to run by hand, and is stopped and cancelled", async ({ page }) => {
    await signInAs(page, server, "responder");
    await visit(page, `${server.url}/plans`);
    await expect(page.getByText("No plans yet")).toBeVisible();
    await visit(page, await missedDays("archive", 1000));
    await expect(page.getByText("Will run: 1,000")).toBeVisible();
    await expectAccessible(page);
    await link(page, "Go to the checklist").click();
    await expect(sharedQuestions(page).first()).toBeInViewport();
    await confirmPlan(page);

    const call = page.getByRole("region", { name: `The plan is waiting for someone to start archive ${day(-1000)}` });
    await expect(call).toContainText("/api/v1/records");
    await expectAccessible(page);
    const [, record] = /-d '(.*)'/.exec(await call.locator("pre").innerText())!;
    await server.ok("POST", "/records", { raw: record });
    await expect(planProgress(page)).toHaveText("Running1 of 1,000 steps done");
    await expect(planSteps(page).first()).toContainText(day(-999));

    await throughDialog(button(page, "Stop"));
    await expect(page.getByText("Test responder stopped this plan")).toBeVisible();
    await expectAccessible(page);
    await throughDialog(button(page, "Cancel the plan"), { "Reason (optional)": "The old days are not needed." });
    await expect(planProgress(page)).toHaveText("Cancelled1 of 1,000 steps done");
    await link(page.getByRole("main"), "Plans").click();
    await expect(page.locator("[data-plan=cancelled]")).toContainText("Backfill of archive");
    await expectAccessible(page);
  });

  test("a preview that goes stale keeps the reason, clears the ticks and says what changed", async ({ page }) => {
    const succeed = (period: string) =>
      server.ok("POST", "/records", { body: { job: "ledger", period, runId: period, status: "succeeded" } });
    await signInAs(page, server, "responder");
    await visit(page, await missedDays("ledger", 3));
    const [reason, start] = [page.getByLabel("Reason"), button(page, "Start the plan")];
    await reason.fill("The disk was full.");
    await sharedQuestions(page).first().check();
    await succeed(day(-1));
    await expect(page.getByText(`ledger ${day(-1)}: Skipped. It is already done.`)).toBeVisible();
    await expect(sharedQuestions(page).first()).not.toBeChecked();
    for (const question of await sharedQuestions(page).all()) await question.check();
    await expect(start).toBeDisabled();
    await expectAccessible(page);
    await button(page, "I have read this").click();

    // This one arrives between the click and the server.
    await page.route("**/api/v1/plans", (route) => succeed(day(-2)).then(() => route.continue()), { times: 1 });
    await start.click();
    await expect(page.getByText("Nothing was started")).toBeVisible();
    await expect(page.getByText(`ledger ${day(-2)}: Skipped. It is already done.`)).toBeVisible();
    await expect(reason).toHaveValue("The disk was full.");
    await expect(start).toBeDisabled();
  });

  test("a step that waits for a lead or an offline agent says so, and no second plan takes it", async ({ page }) => {
    const preview = await missedDays("payroll", 2, { needsApproval: true, resume: { via: "agent" } });
    await agentFor(server, "payroll");
    await signInAs(page, server, "responder");
    await visit(page, preview);
    await expect(planSteps(page).first()).toContainText("A lead has to approve this resume.");
    await expectAccessible(page);
    await confirmPlan(page);
    await expect(page.getByText(`The plan is waiting for a lead to approve payroll ${day(-2)}`)).toBeVisible();
    await expectAccessible(page);

    await signInAs(page, server, "lead");
    await visit(page, preview);
    await expect(button(page, "Start the plan")).toHaveAccessibleDescription(/2 steps belong to another plan/);
    await link(page, "Open the other plan").first().click();
    await link(page, `Open payroll ${day(-2)}`).click();
    await server.clock.skip(300);
    await button(page, "Approve").click();
    await link(page, "Open the plan").click();
    const call = page.getByRole("region", { name: "The plan is waiting for the agent of payroll, which is offline" });
    await expect(call).toContainText("resumegate resume ");
    await expectAccessible(page);
  });

  test("a backwards range is explained, and a viewer can only look", async ({ page }) => {
    await signInAs(page, server, "responder");
    await visit(page, await missedDays("fees", 3));
    await page.getByLabel("Reason").fill("The host was off.");
    await page.getByLabel("To", { exact: true }).fill(day(-5));
    await expect(button(page, "Start the plan")).toHaveAccessibleDescription(/Update the preview first/);
    await button(page, "Update the preview").click();
    await expect(page.getByText("No plan can be made for these periods")).toBeVisible();
    await page.getByLabel("From", { exact: true }).fill(day(-6));
    await page.keyboard.press("Enter");
    await expect(planSteps(page)).toContainText([day(-6), day(-5)]);
    await expect(page.getByLabel("Reason")).toHaveValue("The host was off.");
    await expect(button(page, "I have read this")).toBeHidden();

    await signInAs(page, server, "viewer");
    await page.reload();
    await expect(planSteps(page)).toHaveCount(2);
    await expect(sharedQuestions(page).first()).toBeDisabled();
    await expect(button(page, "Start the plan")).toBeHidden();
  });
});
