import { readFileSync } from "node:fs";
import { expectAccessible, button, expect, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { PERIOD, savedNotNotified } from "./support/browser-decision";

const server = serverForThisFile();
const MARKUP = "<img src=x onerror=alert(1)>";

test.use({ timezoneId: "Asia/Tokyo" });
test.beforeAll(async () => {
  const { token } = await server.person("responder", "Night shift");
  for (const [job, text] of [
    ["billing", MARKUP],
    ["日報", "disk was full"],
  ] as const) {
    await savedNotNotified(server, job);
    await server.ok("POST", "/notes", { token, body: { job, period: PERIOD, text } });
  }
});

test("a lead searches the log, keeps the search in the address, and exports what it found", async ({ page }) => {
  await signInAs(page, server, "lead");
  await visit(page, `${server.url}/audit`);
  const rows = page.locator("tbody tr");
  await page.getByLabel("Person").selectOption({ label: "Night shift" });
  await page.getByLabel("From").fill("2020-01-01T09:00");
  await button(page, "Apply").click();
  await expect(rows).toHaveText([/Night shift added a note.*disk was full/, /<img src=x/]);
  await expectAccessible(page);

  await page.getByRole("searchbox").fill("DISK");
  await expect(rows).toHaveCount(1);
  await visit(page, page.url());
  await expect(rows).toHaveCount(1);
  await expect(page.getByLabel("From")).toHaveValue("2020-01-01T09:00");
  expect(new URL(page.url()).searchParams.get("from")).toBe("2020-01-01T00:00:00.000Z");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export CSV").click()]);
  const lines = readFileSync(await download.path(), "utf8")
    .trimEnd()
    .split("\r\n");
  expect(lines.slice(1)).toEqual([expect.stringMatching(/Night shift.*日報.*disk was full/)]);

  await page.getByLabel("Job", { exact: true }).fill("bill");
  await button(page, "Apply").click();
  await expect(page.getByText("No job has this name")).toBeVisible();
  await button(page, "Clear").click();
  await expect(rows.first()).toContainText("exported the audit log");
  await expect(page.getByLabel("Job", { exact: true })).toHaveValue("");
});

test("a responder is sent none of it", async ({ page }) => {
  await signInAs(page, server, "responder");
  await visit(page, `${server.url}/audit`);
  await expect(page.getByText("You need the Lead role")).toBeVisible();
  expect(await page.content()).not.toContain("Night shift");
});

test.describe("in Japanese, on a phone", () => {
  test.use({ locale: "ja", colorScheme: "dark", viewport: { width: 375, height: 720 } });

  test("an entry opens in full, and a mangled address does no harm", async ({ page }) => {
    await signInAs(page, server, "lead");
    await visit(page, `${server.url}/audit?action=note.added&from=soon&job=%20&q=%00`);
    await button(page, /の保存内容を表示/)
      .last()
      .click();
    await expect(page.locator("pre")).toContainText(MARKUP);
    await expectAccessible(page);
  });
});

test("removal takes every open page to the sign-in form, with nobody touching it", async ({ page, context }) => {
  const { id } = await signInAs(page, server, "lead", "Leaving lead");
  const triage = await context.newPage();
  await visit(triage, server.url);
  await visit(page, `${server.url}/audit`);
  await expect(page.getByText("disk was full")).toBeVisible();

  await server.ok("DELETE", `/users/${id}`);
  await expect(page).toHaveURL(`${server.url}/sign-in?next=%2Faudit`);
  await expect(triage).toHaveURL(`${server.url}/sign-in`);
  await triage.close();
});
