import { describe, expect, onTestFinished, test } from "vitest";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { asOutage } from "@/lib/entry/server/failures";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { write } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { query } from "@/lib/platform/database/sql";
import { listRecords, recordsQuery } from "@/lib/views/decision/list-records";
import { newPlace } from "../support/backups";
import { ON_POSTGRESQL, runOnPostgresql } from "../support/database";
import { startDatabaseProxy } from "../support/database-proxy";
import { ADMIN } from "../support/in-process";

async function open(dataDir: string, databaseUrl: string) {
  wireLayers();
  await openDatabase({ dataDir, databaseUrl });
  onTestFinished(closeDatabase);
}

describe.runIf(ON_POSTGRESQL)("a commit on PostgreSQL", () => {
  test("whose answer is lost is not made again, and all who shared it are told that it may not be stored", async () => {
    const place = await newPlace();
    const proxy = await startDatabaseProxy(place.databaseUrl);
    onTestFinished(proxy.stop);
    await open(place.dataDir, proxy.url);
    const keys = ["one", "another"].map((job) => ({ job, period: "1" }));

    proxy.loseNextCommit();
    // Like a ping, a heartbeat with no time of its own counts each time that it is stored.
    const answers = await Promise.all(
      keys.map((key) => receiveRecords(ADMIN, [{ ...key, runId: "a", status: "running" }]).catch(asOutage)),
    );

    expect(answers).toMatchObject([{ code: "unavailable" }, { code: "unavailable" }]);
    for (const key of keys) expect((await listRecords(ADMIN, recordsQuery.parse(key))).items).toHaveLength(1);
  });

  test.each([
    ["off", "on"],
    ["local", "local"],
    ["remote_apply", "remote_apply"],
  ])("with synchronous_commit set to %s is made with %s", async (given, used) => {
    const place = await newPlace();
    const url = new URL(place.databaseUrl);
    url.searchParams.set("options", `-csynchronous_commit=${given}`);
    await open(place.dataDir, url.href);
    expect(await write(() => query("SELECT current_setting('synchronous_commit') AS used"))).toEqual([{ used }]);
  });

  test("cannot be synced with fsync off, and a server's start says so only then", async () => {
    const place = await newPlace();
    const [{ fsync }] = await runOnPostgresql(place.databaseUrl, "SHOW fsync");
    expect((await place.serve()).output().includes("PostgreSQL has fsync off")).toBe(fsync === "off");
  });
});
