import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DRILLS } from "@/lib/protocol/drills";
import { button, expect, serverForThisFile, signInAs, test, throughDialog, visit } from "./support/browser";
import { decisionUrl, PERIOD, report, savedNotNotified, verdict } from "./support/browser-decision";

const server = serverForThisFile();

test.beforeEach(({ page }) => signInAs(page, server, "admin"));

for (const name of ["<script>alert(1)</script>", "100%", "a%2Fb", "日次集計/東京", "a&b=c?d#e+f {x}"]) {
  test(`a job named ${name} is shown as typed, and its links work`, async ({ page }) => {
    await savedNotNotified(server, name);
    await visit(page, server.url);
    await page.getByRole("link", { name: `${name} ${PERIOD}`, exact: true }).click();
    await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link", { name, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await visit(page, page.url());
    await expect(page).toHaveTitle(`${name} · Resumegate`);
    await throughDialog(button(page, "Pause…"), { Reason: "Moving house" });
    await expect(page.getByText("This job is paused")).toBeVisible();

    await page.getByRole("link", { name: "Jobs", exact: true }).click();
    await page.getByRole("link", { name, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await page.getByRole("link", { name: `${PERIOD}: Saved, not notified` }).click();
    await expect(verdict(page)).toHaveText("Saved, not notified");
  });
}

test("a job or period that does not exist is not found", async ({ page }) => {
  for (const path of ["/jobs/nothing", "/decision?job=nothing&period=1", "/decision", "/nothing"]) {
    expect((await page.goto(server.url + path))?.status()).toBe(404);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Page not found");
  }
});

test("a job is connected by pasting the page's own lines into a shell", async ({ page }) => {
  const name = 'it\'s $(a) "job"';
  await visit(page, `${server.url}/connect`);
  await page.getByLabel("Job name").fill(name);
  await page.getByLabel("Cron line").fill("* 9 * * *");
  await expect(page.getByText("up to 60 runs a day")).toBeVisible();
  await page.getByLabel("Cron line").fill("99 9 * * *");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Cron line");
  await page.getByLabel("Runs", { exact: true }).selectOption("none");
  await button(page, "Save and continue").click();
  await button(page, "Make a token").click();
  await expect(page.getByText("it is not shown again")).toBeVisible();

  const snippet = (label) => page.getByRole("group", { name: label }).locator("pre").innerText();
  const script = `${await snippet("Environment")}\n${await snippet("Shell script")}`;
  const cwd = mkdtempSync(join(tmpdir(), "resumegate-snippet-"));
  writeFileSync(join(cwd, "your-job.sh"), "#!/bin/sh\n", { mode: 0o755 });
  execFileSync("sh", ["-c", script], { cwd, env: { ...process.env, no_proxy: "*" } });
  rmSync(cwd, { recursive: true });
  await expect(page.getByText("The job is connected.")).toBeVisible();
  expect((await server.ok("GET", "/periods", { query: { job: name } })).items).toMatchObject([{ state: "ok" }]);
});

test("the runner is downloaded and a crontab line is wrapped, by the page's own lines", async ({ page }) => {
  const [name, cron] = ["100% it's", "0 9 * * *"];
  await server.ok("PUT", `/jobs/${encodeURIComponent(name)}`, { body: { schedule: { cron, timeZone: "Asia/Tokyo" } } });
  await visit(page, `${server.url}/connect?${new URLSearchParams({ job: name })}`);
  await button(page, "Make a token").click();
  await expect(page.getByText("it is not shown again")).toBeVisible();

  const snippet = (label) => page.getByRole("group", { name: label }).locator("pre").innerText();
  const home = mkdtempSync(join(tmpdir(), "resumegate-snippet-"));
  const sh = (script, PATH) =>
    execFileSync("sh", ["-ec", script], { cwd: home, env: { HOME: home, PATH, no_proxy: "*" }, encoding: "utf8" });
  const steps = ["fetch", "aggregate", "save", "notify", "read-it-back"];
  for (const step of steps) writeFileSync(join(home, `${step}.sh`), `#!/bin/sh\necho ${step}\n`, { mode: 0o755 });
  writeFileSync(join(home, "your-job.sh"), await snippet("your-job.sh"), { mode: 0o755 });
  sh(await snippet("Download"), process.env.PATH);
  // As cron would run it: its variables set, a bare PATH, and each % unescaped.
  const crontab = (await snippet("crontab")).replace(`\n${cron}`, "\n").replaceAll("\\%", "%");
  expect(sh(`set -a\n${crontab}`, "/usr/bin:/bin")).toBe(`${steps.join("\n")}\n`);
  rmSync(home, { recursive: true });
  await expect(page.getByText("The job is connected.")).toBeVisible();
  expect((await server.ok("GET", `/jobs/${encodeURIComponent(name)}`)).pendingChange).toBeNull();
  expect((await server.ok("GET", "/periods", { query: { job: name } })).items).toMatchObject([{ state: "ok" }]);
});

test("connecting under a name that is taken leaves that job as it was", async ({ page }) => {
  const before = await server.ok("PUT", "/jobs/taken", { body: { needsApproval: true } });
  await visit(page, `${server.url}/connect`);
  await page.getByLabel("Job name").fill("taken");
  await button(page, "Save and continue").click();
  await expect(page.getByText("This name is taken")).toBeVisible();
  expect(before).toMatchObject(await server.ok("GET", "/jobs/taken"));
});

test("a job is not green until a person confirms it, and its host's change waits for one", async ({ page }) => {
  await report(server, "newcomer", { status: "succeeded" });
  await visit(page, decisionUrl(server, "newcomer"));
  await expect(verdict(page)).toHaveText("Succeeded. Confirm this new job.");
  await page.getByRole("link", { name: "Review the job" }).click();
  await expect(button(page, "Confirm the job")).toBeVisible();
  await expect(page.locator(".tone-green")).toHaveCount(0);
  await button(page, "Confirm the job").click();
  await expect(page.locator(".tone-green").first()).toBeVisible();

  await server.ok("PUT", "/jobs/newcomer", { token: await server.jobToken(), body: { caps: { resumes: 9 } } });
  await expect(page.getByRole("region", { name: "The host asks to change this job" })).toContainText("resumes: 9");
  await button(page, "Accept the change").click();
  await expect(button(page, "Accept the change")).toBeHidden();
  expect((await server.ok("GET", "/jobs/newcomer")).caps.resumes).toBe(9);
});

test("the settings form changes what was edited and keeps the rest", async ({ page }) => {
  const kept = {
    schedule: { cron: "0 9 * * 1-5", timeZone: "Asia/Tokyo" },
    graceSeconds: 77,
    overlap: "allow",
    retry: { count: 1, seconds: 30, costUsd: 0.5 },
    since: "9000-01-01T00:00:00.000Z",
  };
  await server.ok("PUT", "/jobs/edited", { body: kept });
  await visit(page, `${server.url}/jobs/edited?tab=settings`);
  await page.getByRole("group", { name: "Stage 3" }).getByLabel("Safe to repeat?").selectOption("same_result");
  await page.getByLabel("Resume limit").fill("");
  await button(page, "Add a question").click();
  await page.getByLabel("Question", { exact: true }).fill("Is the ledger open?");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();

  expect(await server.ok("GET", "/jobs/edited")).toMatchObject({
    ...kept,
    caps: { resumes: null },
    checks: [{ question: "Is the ledger open?" }],
    stages: [{}, {}, { name: "save", repeatSafe: "same_result" }, {}],
  });
});

test("retries are saved only with all three limits", async ({ page }) => {
  await server.ok("PUT", "/jobs/retried", { body: {} });
  await visit(page, `${server.url}/jobs/retried?tab=settings`);
  await page.getByLabel("Retry a stage").check();
  await page.getByLabel("Retry limit").fill("2");
  await page.getByLabel("Retry for at most").fill("600");
  await page.getByLabel("While an earlier period").selectOption("allow");
  await button(page, "Save settings").click();
  await expect(page.getByLabel("Retry up to a cost")).toBeFocused();
  await page.getByLabel("Retry up to a cost").fill("0.25");
  await button(page, "Save settings").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(await server.ok("GET", "/jobs/retried")).toMatchObject({
    overlap: "allow",
    retry: { count: 2, seconds: 600, costUsd: 0.25 },
  });
});

test("drills show as never run, then with their age, and as out of date once the stages change", async ({ page }) => {
  await server.ok("PUT", "/jobs/drilled", { body: {} });
  await visit(page, `${server.url}/jobs/drilled`);
  const drills = page.getByRole("region", { name: "Drills" });
  await expect(drills).toContainText("No drills have been run");

  const results = DRILLS.map((drill) => ({
    drill,
    outcome: drill === "double_start" ? "cannot_tell" : "passed",
    detail: "",
  }));
  await server.ok("POST", "/jobs/drilled/drills", {
    body: { host: "db-host", results, destinationRefusesDuplicates: false },
  });
  await expect(drills.locator(".tone-green")).toHaveCount(3);
  await expect(drills).toContainText(/(just now|ago).*Cannot tell.*accepts duplicates.*db-host/);

  await server.ok("PUT", "/jobs/drilled", { body: { stages: [{ name: "run", kind: "save" }] } });
  await expect(drills).toContainText("Out of date");
  await expect(drills.locator(".tone-green")).toHaveCount(0);
});
