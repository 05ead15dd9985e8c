import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, expect, clockedServerForThisFile, signInAs, visit } from "./support/browser";
import { answer, decisionUrl, resumeFrom, verdict } from "./support/browser-decision";
import { test } from "./support/browser-host";
import { canRunCron, startPostgresql, underCron } from "./support/real-cron";

const server = clockedServerForThisFile();
let postgresql: ReturnType<typeof startPostgresql> | undefined;
test.afterAll(() => postgresql?.stop());

test("a backup that cron starts is broken in its dump and in its upload, and each resume backs up the right database", async ({
  page,
  newHost,
}) => {
  test.skip(!canRunCron(), "It takes root, and Debian's cron and PostgreSQL.");
  const { sql, folder } = (postgresql = startPostgresql());
  const fill = (name: string) => `CREATE TABLE goods AS SELECT '${name}' AS found_in;`;
  sql("postgres", `${fill("the default database")} CREATE DATABASE shop;`);
  sql("shop", fill("the shop"));

  await signInAs(page, server, "admin");
  const host = await newHost(server);
  host.write(
    "old.crontab",
    `MAILTO=""
HOME=${host.home}
PGHOST=${folder}
PGUSER=postgres
PGDATABASE=shop
BUCKET=${host.home}/remote/backups
* * * * * pg_dump | gzip > shop.sql.gz && rsync --checksum shop.sql.gz "$BUCKET/" >> upload.log 2>&1
`,
  );
  expect(await host.sh("resumegate crontab old.crontab > new.crontab")).toBe(0);
  const job = "pg-dump";
  await server.ok("POST", `/jobs/${job}/confirm`);

  const seen = new Set<string>();
  async function openNextStop(): Promise<string> {
    const find = async () =>
      (await server.ok("GET", "/periods", { query: { job } })).items.find(
        ({ period, reason }: any) => reason === "partial_write" && !seen.has(period),
      )?.period;
    await underCron(host.read("new.crontab"), server.clock, () => expect.poll(find, { timeout: 80_000 }).toBeTruthy());
    const period = await find();
    if (seen.size === 0) host.startAgent();
    seen.add(period);
    await visit(page, decisionUrl(server, job, period));
    await button(page, "Show the output").click();
    return period;
  }
  async function resume(period: string) {
    const { checklist } = await server.ok("GET", "/decision", { query: { job, period } });
    await answer(
      page,
      Object.fromEntries(checklist.map(({ item }: any) => [item, item === "done:run" ? "No" : "Yes"])),
    );
    await resumeFrom(page, "run");
  }
  async function expectOneBackupOfTheShop(restoreTo: string) {
    await expect(verdict(page)).toHaveText("Succeeded, not verified");
    const bucket = join(host.home, "remote/backups");
    expect(readdirSync(bucket)).toEqual(["shop.sql.gz"]);
    sql("postgres", `CREATE DATABASE ${restoreTo}`);
    sql(restoreTo, gunzipSync(readFileSync(join(bucket, "shop.sql.gz"))));
    expect(sql(restoreTo, "SELECT * FROM goods")).toBe("the shop");
  }
  const output = page.getByRole("region", { name: "Output", exact: true });

  // The line itself exits with 0 here, having uploaded an empty file.
  await host.sh("mkdir -p remote/backups");
  sql("postgres", "ALTER DATABASE shop ALLOW_CONNECTIONS false");
  const first = await openNextStop();
  await expect(output).toContainText('database "shop" is not currently accepting connections');
  await expect(output).toContainText('"pg_dump" exited with code 1');
  sql("postgres", "ALTER DATABASE shop ALLOW_CONNECTIONS true");
  await resume(first);
  const pasted = await page.getByRole("dialog").locator("pre").innerText();
  expect(await host.sh(`cd / && PGHOST=${folder} PGUSER=postgres ${pasted}`)).toBe(0);
  await expectOneBackupOfTheShop("first");

  await server.ok("PUT", `/jobs/${job}`, {
    body: { ...(await server.ok("GET", `/jobs/${job}`)), resume: { via: "agent" } },
  });
  await host.sh("rm -r remote");
  const second = await openNextStop();
  await expect(output).toContainText(/rsync: .*mkdir .* failed: No such file or directory/);
  await host.sh("mkdir remote");
  await resume(second);
  await expectOneBackupOfTheShop("second");
});
