import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expectAccessible, PASSWORD, expect, serverForThisFile, test } from "./support/browser";
import { removeFolder } from "./support/clean-up";
import { BIN, startServer, type TestServer } from "./support/server";
import { joinedPerson } from "./support/sessions";

const origin = serverForThisFile();
const dataDir = mkdtempSync(join(tmpdir(), "resumegate-test-"));
let server: TestServer | undefined;
test.afterAll(async () => {
  await server?.stop();
  await removeFolder(dataDir);
});

const command = (env: NodeJS.ProcessEnv, ...words: string[]) =>
  execFileSync(process.execPath, [BIN, ...words], { env, encoding: "utf8" }).trim();

test("after a restore, an admin gets in by a link, reviews access and confirms a notepad", async ({ page }) => {
  const [admin, stays] = [await joinedPerson(origin, "admin"), await joinedPerson(origin, "lead")];
  const leaves = await origin.person("responder", "Has left");
  await origin.ok("POST", "/jobs/billing/notepad", { body: { key: "cursor", value: "1041" } });
  const [file, place] = [join(dataDir, "earlier.backup"), { RESUMEGATE_DATA_DIR: dataDir, DATABASE_URL: "" }];
  command(origin.environment, "backup", file);
  command({ ...process.env, ...place }, "restore", file);
  server = await startServer({ pages: true, env: place });
  const { url, api } = server;
  const statusOf = async ({ token }: { token: string }) => (await api("GET", "/me", { token })).status;

  await page.goto(url);
  await expect(page.getByText("resumegate invite EMAIL")).toBeVisible();
  await page.goto(command({ ...server.environment, RESUMEGATE_URL: url }, "invite", admin.email));
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  await expect(page.getByText("1 job is on hold after a restore")).toBeVisible();
  await page.getByRole("link", { name: "Review them" }).click();

  const dialog = page.getByRole("dialog");
  await page.getByRole("listitem").filter({ hasText: leaves.email }).getByRole("button", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText(leaves.email)).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Finish the review" }).click();
  await expect(dialog).toContainText("Unlock 1 person and 2 tokens?");
  await dialog.getByRole("button", { name: "Unlock" }).click();
  await expect(page.getByText("Locked", { exact: true })).toHaveCount(0);
  expect([await statusOf(stays), await statusOf(leaves)]).toEqual([200, 401]);

  await page.getByRole("link", { name: "billing" }).click();
  await expect(page.getByText("These values come from a backup")).toBeVisible();
  await page.getByRole("button", { name: "Mark the values as checked" }).click();
  await dialog.getByRole("button", { name: "Mark the values as checked" }).click();
  await expect(page.getByText("on hold after a restore")).toBeHidden();
});
