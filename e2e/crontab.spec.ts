import {
  expectAccessible,
  button,
  expect,
  expectNoSidewaysScroll,
  live,
  serverForThisFile,
  signInAs,
  test,
  visit,
} from "./support/browser";

const server = serverForThisFile();

test("a pasted crontab is previewed, renamed, and given back with a token", async ({ page }) => {
  await server.ok("PUT", "/jobs/taken", { body: {} });
  await signInAs(page, server, "admin");
  await page.setViewportSize({ width: 375, height: 800 });
  await visit(page, `${server.url}/connect`);
  await page.getByRole("link", { name: "Import a crontab" }).click();
  await live(page);
  await page
    .getByLabel("Crontab", { exact: true })
    .fill("# nightly\n0 9 * * * deploy /srv/report.sh\n61 * * * * deploy /srv/x");
  await page.getByLabel("Host's time zone").fill("Asia/Tokyo");
  await button(page, "Preview").click();
  await expect(page.getByText("Choose whether the lines have a user column")).toBeVisible();
  await page.getByLabel("User column").selectOption("yes");
  await button(page, "Preview").click();
  await expect(page.getByText("61 is outside 0 to 59")).toBeVisible();

  const name = page.getByLabel("Name for line 2");
  await expect(name).toHaveValue("report");
  await name.fill("taken");
  await button(page, "Create 1 job").click();
  await expect(name).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
  await name.fill("日報");
  await page.getByLabel("Safe to run again: line 2").check();
  await page.getByLabel("Is it safe to repeat, and why?").selectOption("same_result");
  await expectAccessible(page);
  await button(page, "Create 1 job").click();

  await button(page, "Create a token for these jobs").click();
  const crontab = page.getByRole("group", { name: "Wrapped crontab" }).locator("pre");
  await expect(crontab).toContainText("RESUMEGATE_TOKEN=rg_");
  await expect(crontab).toContainText("0 9 * * * deploy /usr/local/bin/resumegate run --job '日報'");
  const token = /RESUMEGATE_TOKEN=(\S+)/.exec(await crontab.innerText())![1];
  expect(await server.ok("GET", `/jobs/${encodeURIComponent("日報")}`, { token })).toMatchObject({
    schedule: { timeZone: "Asia/Tokyo" },
    stages: [{ repeatSafe: "same_result" }],
  });
  await expectAccessible(page);
  await expectNoSidewaysScroll(page);
});
