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
import { listedCheck } from "./support/pings";

const server = serverForThisFile();
const KEY = "our-own-project-key-22";
const backup = listedCheck({ name: "Nightly backup", slug: "backup", schedule: "15 5 * * *", tz: "Asia/Tokyo" });
const list = JSON.stringify({ checks: [backup, listedCheck({ name: "<b>Sweep</b>", schedule: "Mon *-*-* 04:00" })] });

test("a team moves its checks over, and only those who may report see the addresses", async ({ page }) => {
  await signInAs(page, server, "admin");
  await visit(page, `${server.url}/import/healthchecks`);
  await page.getByLabel("Or paste it").fill('{"error": "wrong api key"}');
  await button(page, "Preview").click();
  await expect(page.getByText("This list could not be read.")).toBeVisible();

  await page
    .getByLabel("The saved list")
    .setInputFiles({ name: "checks.json", mimeType: "", buffer: Buffer.from(list) });
  await expect(page.getByRole("listitem").filter({ hasText: "<b>Sweep</b>" })).toContainText("OnCalendar");
  expect((await server.ok("GET", "/jobs")).items).toEqual([]);
  await expectAccessible(page);
  await button(page, "Import 2 Healthchecks checks").click();
  await expect(page.getByText("Imported 2 Healthchecks checks.")).toBeVisible();
  await page.getByLabel("Or paste it").fill(list);
  await button(page, "Preview").click();
  await expect(page.getByText("Nothing new to import.")).toBeVisible();
  await throughDialog(button(page, "Set the key"), { "Your project’s ping key": KEY });

  const jobPage = `${server.url}/jobs/Nightly%20backup?tab=connect`;
  await visit(page, jobPage);
  const address = (label: string) => page.getByRole("group", { name: label }).locator("pre");
  await expect(address("By key and slug")).toHaveText(`${server.url}/ping/${KEY}/backup`);
  await expect(address("By UUID")).toHaveText(`${server.url}/ping/${backup.uuid}`);
  await expectAccessible(page);
  await throughDialog(button(page, "Replace the UUID"));
  await expect(address("By UUID")).not.toContainText(backup.uuid);
  const rotated = await address("By UUID").innerText();
  expect(await (await fetch(rotated)).text()).toBe("OK");

  await page.context().clearCookies();
  await signInAs(page, server, "viewer");
  for (const url of [jobPage, `${server.url}/import/healthchecks`]) {
    await visit(page, url);
    for (const secret of [KEY, rotated.slice(-36)]) expect(await page.content()).not.toContain(secret);
  }
});
