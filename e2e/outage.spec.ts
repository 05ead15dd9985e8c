import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, live, serverForThisFile, signInAs, unwatchedTest } from "./support/browser";
import { ON_POSTGRESQL, runOnPostgresql } from "./support/database";
import { newStop } from "./support/stops";

const server = serverForThisFile();

async function renameTables(from: string, to: string) {
  const sql = ["Session", "WatcherPass"].map((table) => `ALTER TABLE "${table}${from}" RENAME TO "${table}${to}";`);
  if (ON_POSTGRESQL) await runOnPostgresql(server.environment.DATABASE_URL, sql.join(""));
  else new Sqlite(join(server.dataDir, "resumegate.db")).exec(sql.join("")).close();
}

unwatchedTest("a page that the database fails answers 503, says so, and comes back by itself", async ({ page }) => {
  const { key } = await newStop(server);
  await signInAs(page, server, "viewer");
  await renameTables("", "Away");
  await expect.poll(async () => (await page.request.get(server.url)).status()).toBe(503);

  const asked = page.waitForResponse((response) => response.request().method() === "HEAD");
  await page.goto(server.url);
  await expect(page.getByText("This does not mean that the jobs are fine.")).toBeVisible();
  await asked;
  await renameTables("Away", "");
  await live(page);
  await expect(page.getByRole("link", { name: `${key.job} ${key.period}` })).toBeVisible();
});
