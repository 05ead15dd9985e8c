import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readHeader, readRows } from "@/lib/db/backup/backup-file";
import { withConnection } from "@/lib/db/backup/connection";
import { closeDatabase, openDatabase } from "@/lib/db/open";
import { answersOf } from "../releases/fill";
import { newPlace } from "../support/backups";
import { ON_POSTGRESQL } from "../support/database";
import { newStop } from "../support/stops";

const RELEASES = join(import.meta.dirname, "../releases");

test.each(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))("a database of %s opens whole", async (release) => {
  const folder = join(RELEASES, release, ON_POSTGRESQL ? "postgresql" : "sqlite");
  const file = join(folder, "database.backup");
  const place = await newPlace();
  await place.load(file);
  writeFileSync(join(place.dataDir, "secret"), (await readHeader(file)).secret!);
  await openDatabase(place).then(closeDatabase);

  await withConnection(place, "snapshot", async ({ tables }) => {
    for await (const { table, rows } of readRows(file)) {
      const migrated: unknown[] = [];
      for await (const page of tables.pages(table)) migrated.push(...page);
      expect(migrated, table.name).toEqual(expect.arrayContaining(rows));
    }
  });

  const server = await place.serve({ RESUMEGATE_RETENTION_DAYS: "0" });
  const answers = JSON.parse(gunzipSync(readFileSync(join(folder, "answers.json.gz"))).toString());
  expect(await answersOf(server, Object.keys(answers))).toMatchObject(answers);
  expect((await (await newStop(server)).answer()).gate.action).toBe("resume");
});
