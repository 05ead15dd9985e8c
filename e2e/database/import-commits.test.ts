import { expect, test } from "vitest";
import { exportRecords } from "@/lib/connectors/imports/export-records";
import { importFile } from "@/lib/connectors/imports/import-file";
import { listImports } from "@/lib/connectors/imports/list-imports";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { read, write } from "@/lib/platform/database/database";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

const PERIODS = 300;
/** Each period's rows lie far apart. With only its first, it would look safe to resume. */
const sheet = (job: string) =>
  Buffer.from(
    ["job,period,runId,status,lastStage,external"]
      .concat(
        ...["1,failed,fetch,", "2,failed,fetch,", "3,failed,save,unknown"].map((run) =>
          Array.from({ length: PERIODS }, (_, at) => `${job},p${at},${run}`),
        ),
      )
      .join("\n"),
  );
async function runCounts(job: string) {
  const periods = await read().period.findMany({ where: { job: { name: job } }, include: { runs: true } });
  return periods.map(({ runs }) => runs.length);
}
const statusOf = async (name: string, now = new Date()) =>
  (await listImports(ADMIN, now)).items.filter((item) => item.name === name).map(({ status }) => status);

test("other writers get in between the commits, no period is ever seen in part, and nobody is paged", async () => {
  const seen: number[][] = [];
  async function beforeCommit() {
    await receiveRecords(ADMIN, [{ job: "live", runId: "1", status: "running" }]);
    seen.push(await runCounts("whole"));
  }
  const { accepted } = await importFile(ADMIN, sheet("whole"), { dryRun: false }, new Date(), { beforeCommit });
  expect(accepted).toBe(PERIODS * 3);
  expect(new Set(seen.map(({ length }) => length)).size).toBeGreaterThan(2);
  expect(new Set(seen.flat())).toEqual(new Set([3]));
  expect([await read().alert.count(), await read().notice.count()]).toEqual([0, 0]);
});

test("an import that fails half-way says so, and importing again finishes it", async () => {
  const query = { dryRun: false, name: "cut.csv" };
  let commits = 0;
  const beforeCommit = () => {
    if (++commits === 2) throw new Error("The test stops it here.");
  };
  const cut = importFile(ADMIN, sheet("cut"), query, new Date(), { beforeCommit });
  await expect(cut).rejects.toThrow(/cut off with \d+ of 900 rows stored/);
  expect(await statusOf("cut.csv")).toEqual(["cut_off"]);

  const stored = (await runCounts("cut")).length * 3;
  expect(await importFile(ADMIN, sheet("cut"), query, new Date())).toMatchObject({
    accepted: 900 - stored,
    duplicates: stored,
  });
  expect(await statusOf("cut.csv")).toEqual(["finished", "finished_later"]);
  const entries = await read().auditEntry.findMany({
    where: { detail: { contains: "cut.csv" } },
    orderBy: { id: "asc" },
  });
  expect(entries.map(({ action }) => action)).toEqual(["file.import_begun", "file.import_begun", "file.imported"]);
});

test("one that falls silent, as when its server dies, is cut off too", async () => {
  let commits = 0;
  const beforeCommit = () => ++commits === 2 && new Promise(() => undefined);
  void importFile(ADMIN, sheet("dead"), { dryRun: false, name: "dead.csv" }, new Date(), { beforeCommit });
  await expect.poll(() => statusOf("dead.csv")).toEqual(["storing"]);
  expect(await statusOf("dead.csv", new Date(Date.now() + 60_000))).toEqual(["cut_off"]);
});

test("two imports of one file at once store each row once", async () => {
  const both = await Promise.all([1, 2].map(() => importFile(ADMIN, sheet("twice"), { dryRun: false }, new Date())));
  expect(both[0]!.accepted + both[1]!.accepted).toBe(900);
  expect(await read().record.count({ where: { run: { period: { job: { name: "twice" } } } } })).toBe(900);
});

test("an export keeps when a record arrived, so a run that fell silent does not come back as running", async () => {
  const yesterday = new Date(Date.now() - 86_400_000);
  await importFile(ADMIN, Buffer.from("job,period,runId,status\nsilent,p,1,running"), { dryRun: false }, yesterday);
  let file = "";
  for await (const part of await exportRecords(ADMIN, { job: "silent", format: "csv" }, new Date(), async () => null))
    file += part;
  const period = { job: { name: "silent" } };
  await write(async (tx) => {
    await tx.record.deleteMany({ where: { run: { period } } });
    await tx.run.deleteMany({ where: { period } });
    await tx.period.deleteMany({ where: period });
  });
  await importFile(ADMIN, Buffer.from(file), { dryRun: false }, new Date());
  expect(await read().period.findMany({ where: period })).toMatchObject([{ state: "unknown", reason: "silent" }]);
});
