import { json } from "node:stream/consumers";
import {
  expectAccessible,
  button,
  expect,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";

const server = serverForThisFile();
const csv = (text) => ({ name: "runs.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
const jobNames = async () => (await server.ok("GET", "/jobs")).items.map((job) => job.name);

test.beforeEach(async ({ page }) => {
  await signInAs(page, server, "responder");
  await visit(page, `${server.url}/import`);
});

test("the page's own sample is previewed in the chosen zone, and stored only on request", async ({ page }) => {
  const sample = await page.locator("pre").innerText();
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await page.getByLabel("File", { exact: true }).setInputFiles(csv(sample));
  await expect(page.locator("tbody time")).toHaveAttribute(
    "datetime",
    /2026-10-03T(00:00:00(\.000)?Z|09:00:00\+09:00)/,
  );
  expect(await jobNames()).not.toContain("daily-report");

  await button(page, "Import 1 record").click();
  await expect(page.getByText("Imported 1 record.")).toBeVisible();
  await page.getByRole("link", { name: "Go to Triage" }).click();
  await expect(page.getByRole("row", { name: /daily-report/ })).toContainText("Saved, not notified");
});

test("a bad row is named by row and column, and nothing is stored", async ({ page }) => {
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles(csv("job,runId,startedAt\nbad-file,1,2026-10-03 09:00\nbad-file,2,teatime\n"));
  const refusal = page.getByRole("main").getByRole("alert");
  await expect(refusal).toContainText("nothing was stored");
  await expect(refusal).toContainText(/row 3.*startedAt/i);
  await expect(button(page, /^Import/)).toBeHidden();
  expect(await jobNames()).not.toContain("bad-file");
});

test("unknown columns are mapped, and a corrected row offers to void the one before it", async ({ page }) => {
  const choose = (reason) =>
    page
      .getByLabel("File", { exact: true })
      .setInputFiles(csv(`Chore,Period,Run ID,Stop reason\nmapped,p,1,${reason}\n`));
  await choose("disk full");
  await expect(page.getByText("Choose the column that holds the job's name.")).toBeVisible();
  await page.getByLabel("Chore").selectOption("job");
  await button(page, "Import 1 record").click();
  await expect(page.getByText("Imported 1 record.")).toBeVisible();

  await choose("no network");
  await expect(page.getByText("Stop reason: disk full → no network")).toBeVisible();
  await expect(button(page, "Void 1 record")).toBeHidden();
  await expectAccessible(page);
  await button(page, "Import 1 record").click();
  await button(page, "Void 1 record").click();
  await expect(page.getByText("Voided 1 record.")).toBeVisible();
  const { items } = await server.ok("GET", "/records", { query: { job: "mapped", period: "p" } });
  expect(items.map(({ report, voided }) => [report.reason, !!voided])).toEqual([
    ["no network", false],
    ["disk full", true],
  ]);
});

test("a record typed by hand is stored in its zone, and comes out in the job's export", async ({ page }) => {
  await throughDialog(button(page, "Type one record"), {
    Job: "by hand",
    "Run ID": "007",
    Started: "2026-10-03T09:00",
    "Time zone": "Asia/Tokyo",
    Input: "in.csv",
  });
  await expect(page.getByText("Imported 1 record.")).toBeVisible();

  await page.getByLabel("Job to export").fill("by han");
  await expect(page.getByText("No job has exactly this name.")).toBeVisible();
  await page.getByLabel("Job to export").fill("by hand");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "JSON Lines").click()]);
  expect(await json(await download.createReadStream())).toMatchObject({
    runId: "007",
    startedAt: "2026-10-03T09:00:00+09:00",
    input: { id: "in.csv" },
  });
});
