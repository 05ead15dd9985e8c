import { button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";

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
