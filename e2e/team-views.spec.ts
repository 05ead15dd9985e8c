import { button, expect, expectAccessible, serverForThisFile, signInAs, test, visit } from "./support/browser";
import { periodOf, timedOut } from "./support/stops";
import { wallToken } from "./support/wall";

const server = serverForThisFile();
const FAILED = { status: "failed", failedStage: "fetch" };
const rowNames = (page) => page.locator("[data-row-link]");
const define = (job: string, body: object) => server.ok("PUT", `/jobs/${job}`, { body });
const tonight = (job: string) => periodOf(server, job, "2026-10-02");

test.beforeAll(async () => {
  await define("extract", { tags: ["data"] });
  await define("cleanup", { tags: ["data"] });
  await define("invoice", { tags: ["経理 & co"], needs: ["extract"] });
  for (const job of ["dunning", "ledger"]) await define(job, { tags: ["経理 & co"] });
  for (const job of ["extract", "cleanup", "ledger"]) await tonight(job).record(FAILED);
  await tonight("dunning").record(timedOut());
});

test("a team's triage has its own stops and the one that blocks it, and leads to its other views", async ({ page }) => {
  const lead = await signInAs(page, server, "lead");
  await tonight("dunning").post("/handoffs", { to: lead.id, condition: "The mail server is back" });
  await visit(page, server.url);
  await expect(page.getByText(/A stop is a period .* A period is /).first()).toBeVisible();
  await page.getByLabel("Limit to a tag").selectOption("経理 & co");
  await expect(rowNames(page)).toHaveText([/dunning/, /extract/, /ledger/]);
  await expect(page).toHaveTitle("(3) Triage · 経理 & co · Resumegate");
  await expect(page.getByRole("row", { name: /extract/ })).toContainText("its stop blocks invoice");
  await expect(page.getByRole("row", { name: /dunning/ })).toContainText("Handed off");
  await expectAccessible(page);

  await button(page, "Skip many…").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([/ledger/]);
  await expect(page.getByRole("dialog")).toContainText("1 stop belongs to a job without this tag");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Their shift report" }).click();
  const file = await page.request.get(
    server.url + (await page.getByRole("link", { name: "CSV" }).getAttribute("href")),
  );
  expect(await file.text()).toContain("ledger");
  expect(await file.text()).not.toContain("cleanup");

  await page.getByRole("link", { name: "Their wall" }).click();
  await expect(page.locator("[data-stop]")).toHaveText([
    /dunning.*Handed off: Test lead/,
    /extract.*Another team/,
    /ledger/,
  ]);
});

test("a tag that no job has never looks as if all were fine", async ({ page }) => {
  await signInAs(page, server, "viewer");
  for (const path of ["/", "/timeline", "/shift", "/wall"]) {
    await page.goto(`${server.url}${path}?tag=dta`);
    await expect(page.locator("main")).toContainText(/No job has th(e tag “dta”|is tag)/);
    await expect(page.locator("main")).not.toContainText(
      /No open stops|Nothing needs you|No job is stopped|No stop is/,
    );
    await expectAccessible(page);
  }
});

test("a wall link keeps its tag and its language over a reload, and leaves the dashboard's language alone", async ({
  page,
}) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/settings`);
  await page.getByRole("button", { name: /token$/ }).click();
  await page.getByRole("dialog").locator("[name=name]").fill("Data team");
  await page.getByRole("dialog").getByRole("combobox").selectOption("wall");
  await page.getByRole("dialog").locator("[type=submit]").click();
  await page.getByLabel("The wall's language").selectOption("ja");
  await page.getByLabel("Show only this tag").fill("data");
  await page.goto(await page.getByRole("group", { name: "Wall link" }).locator("pre").innerText());
  await expect(page).toHaveURL(`${server.url}/wall?tag=data`);
  await page.reload();
  await expect(page.getByRole("heading")).toContainText("2件のジョブが止まっています");

  await visit(page, server.url);
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("4 stops need a decision");
});

test("a job that has come back from the archive is marked", async ({ page }) => {
  await signInAs(page, server, "viewer");
  await define("retired", { tags: ["old"] });
  await server.ok("POST", "/jobs/retired/archive", { body: { reason: "Replaced" } });
  await tonight("retired").record({ status: "succeeded" });
  await visit(page, `${server.url}/?tag=old`);
  await expect(page.getByRole("link", { name: /retired/ })).toContainText("Back from the archive");
});

test("on a full wall, what tells a name from the others is never cut off", async ({ page }) => {
  const regions = "emea apac latam us-east us-west japan korea india brazil canada france spain".split(" ");
  const names = ["sales", "stock"].flatMap((kind) =>
    regions.map((region) => `daily-${kind}-report-for-the-region-${region}`),
  );
  for (const job of [...names, ...Array.from({ length: 34 }, (_, at) => `other-${at}`)])
    await define(job, { tags: ["full"] });
  await tonight("other-0").record(FAILED);
  await page.goto(`${server.url}/wall?tag=full#token=${(await wallToken(server)).token}`);
  const tiles = page.locator("[data-tile^=no_runs] [data-name]", { hasText: "daily" });
  await expect(tiles).toHaveCount(names.length);
  for (const size of [
    { width: 1920, height: 1080 },
    { width: 375, height: 720 },
  ]) {
    await page.setViewportSize(size);
    // Only the parts that are whole and inside their tile.
    const readable = await tiles.evaluateAll((all) =>
      all.map((name) =>
        [...name.children]
          .filter((part) => part.scrollWidth <= part.clientWidth + 1)
          .filter((part) => part.getBoundingClientRect().right <= name.getBoundingClientRect().right + 1)
          .map((part) => part.textContent)
          .join("…"),
      ),
    );
    expect(new Set(readable).size, readable.join(" ")).toBe(names.length);
  }
});
