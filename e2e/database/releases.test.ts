import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readHeader, readRows } from "@/lib/platform/database/backup-file";
import { withConnection } from "@/lib/platform/database/connection";
import { read } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { answersOf } from "../releases/fill";
import { visitRuns } from "../releases/read-runs";
import { command, newPlace } from "../support/backups";
import { ON_POSTGRESQL } from "../support/database";
import { newStop, periodOf, periodsOf } from "../support/stops";

const RELEASES = join(import.meta.dirname, "../releases");
const RENAMED: Record<string, string> = { N8nPoll: "SourcePoll" };

test.each(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))("a database of %s opens whole", async (release) => {
  const folder = join(RELEASES, release, ON_POSTGRESQL ? "postgresql" : "sqlite");
  const file = join(folder, "database.backup");
  const place = await newPlace();
  await place.load(file);
  writeFileSync(join(place.dataDir, "secret"), (await readHeader(file)).secret!);
  const repacked: Record<string, unknown[]> = { Run: [], Record: [] };
  await visitRuns(place, (table, values) => repacked[table]!.push(values));

  await withConnection(place, "snapshot", async ({ tables }) => {
    for await (const { table, rows } of readRows(file)) {
      const migrated = repacked[table.name] ?? [];
      if (!(table.name in repacked))
        for await (const page of tables.pages({ ...table, name: RENAMED[table.name] ?? table.name }))
          migrated.push(...page);
      expect(migrated, table.name).toEqual(expect.arrayContaining(rows));
    }
  });

  const server = await place.serve({ RESUMEGATE_RETENTION_DAYS: "0" });
  const answers = JSON.parse(gunzipSync(readFileSync(join(folder, "answers.json.gz"))).toString());
  expect(await answersOf(server, Object.keys(answers))).toMatchObject(answers);
  expect((await (await newStop(server)).answer()).gate.action).toBe("resume");
});

describe("what 0.1.0 stored", () => {
  // Each job in it has one period, and is named after what happened there. The first was a stop that "wrote nothing"
  // at version 3, and the others were ok at version 4.
  const file = join(RELEASES, "0.1.0", ON_POSTGRESQL ? "postgresql" : "sqlite", "verdicts.backup");
  const NOW_JUDGED = {
    "failed repeat": "written_earlier 3",
    "whole rerun": "order_unproven 4",
    "whole rerun by pings": "order_unproven 4",
    "named order": "reported 4",
    "named stage by pings": "reported 4",
  };

  test("gets the verdicts of today's rules, with no answer voided, nobody paged and no edit undone", async () => {
    const place = await newPlace();
    await place.load(file);
    writeFileSync(join(place.dataDir, "secret"), (await readHeader(file)).secret!);
    const upgradedAt = new Date();
    const server = await place.serve({ RESUMEGATE_RETENTION_DAYS: "0" });
    const listed = async () => {
      const { items } = await server.ok("GET", "/periods");
      return Object.fromEntries(items.map(({ job, reason, version }: any) => [job, `${reason} ${version}`]));
    };
    await expect.poll(listed).toEqual(NOW_JUDGED);
    expect((await server.ok("GET", "/skippable")).items).toEqual([]);
    const { checklist } = await periodOf(server, "failed repeat", "2026-10-02").decision();
    expect(checklist).toContainEqual(expect.objectContaining({ item: "input_ready", answer: "yes" }));

    const body = { graceSeconds: 60, description: "Changed on the host" };
    expect(await server.ok("PUT", "/jobs/edited", { token: await server.jobToken(["edited"]), body })).toMatchObject({
      description: body.description,
      graceSeconds: 900,
      alertAfter: 1,
      pendingChange: { change: { graceSeconds: 60 } },
    });

    await server.kill("SIGTERM");
    await openDatabase(place);
    const pages = await read().notice.findMany({ where: { event: "opened", at: { gte: upgradedAt } } });
    await closeDatabase();
    expect(pages).toEqual([]);
  });

  test("can be restored from its backup", async () => {
    const place = await newPlace();
    expect(await command(place.env, "restore", file)).toMatchObject({ code: 0 });
    const server = await place.serve({ RESUMEGATE_RETENTION_DAYS: "0" });
    await expect.poll(() => periodsOf(server, "whole rerun")).toMatchObject([{ reason: "order_unproven" }]);
    expect(await periodsOf(server, "failed repeat")).toMatchObject([{ reason: "restored", mayHaveWritten: true }]);
  });

  test.each(["csv", "jsonl"])("can be imported from its export as %s, to the letter", async (format) => {
    const server = await (await newPlace()).serve();
    await server.ok("POST", "/imports", { raw: readFileSync(join(RELEASES, "0.1.0", `export.${format}`)) });
    // Only a file that passes its checks brings the job's stages along.
    const { stages, runs } = await periodOf(server, "failed repeat", "2026-10-02").decision();
    expect([stages.map(({ name }: any) => name), runs.length]).toEqual([["fetch", "send"], 2]);
  });
});
