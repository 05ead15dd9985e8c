import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { query } from "@/lib/platform/database/sql";
import { command, newPlace } from "../support/backups";
import { ON_POSTGRESQL } from "../support/database";
import { HAS_PGBOUNCER, behindPgBouncer } from "../support/pgbouncer";
import { newStop } from "../support/stops";
import { listenTo } from "../support/streams";

async function placeBehind(settings: Record<string, string | number>) {
  const place = await newPlace();
  const DATABASE_URL = await behindPgBouncer(place.databaseUrl, settings);
  return { ...place, databaseUrl: DATABASE_URL, env: { ...place.env, DATABASE_URL } };
}

describe.runIf(ON_POSTGRESQL && HAS_PGBOUNCER)("behind PgBouncer", () => {
  test("in session mode, servers start, hear each other and resume a stop, and a backup is restored", async () => {
    const place = await placeBehind({ pool_mode: "session", default_pool_size: 36 });
    const [one, other] = [await place.serve(place.env), await place.serve(place.env)];
    const events = await listenTo(other, "/events", "change");
    const stop = await newStop(one);
    await expect.poll(() => events.flatMap(({ jobs }) => jobs)).toContain(stop.key.job);
    await stop.answer();
    expect((await stop.post("/resumes", { fromStage: "notify" })).status).toBe(201);

    const file = join(place.dataDir, "pooled.backup");
    expect(await command(place.env, "backup", file)).toMatchObject({ code: 0 });
    expect((await command(place.env, "restore", file, "--replace")).output).toContain("in use");
    await Promise.all([one.kill("SIGTERM"), other.kill("SIGTERM")]);
    expect(await command(place.env, "restore", file, "--replace")).toMatchObject({ code: 0 });
  });

  test("a frozen server's transactions still time out", async () => {
    await openDatabase(await placeBehind({ pool_mode: "session" }));
    const setting = await query("SHOW idle_in_transaction_session_timeout").finally(closeDatabase);
    expect(setting).toEqual([{ idle_in_transaction_session_timeout: "10s" }]);
  });

  test.each([
    { pool_mode: "transaction" },
    { pool_mode: "transaction", server_round_robin: 1, min_pool_size: 2 },
    { pool_mode: "statement" },
  ])("with %j, the server names the cause and does not start", async (settings) => {
    const place = await placeBehind(settings);
    expect(await command({ ...place.env, PORT: "0" }, "serve", "--no-pages")).toEqual({
      code: 1,
      output: expect.stringContaining("Set pool_mode = session"),
    });
  });
});
