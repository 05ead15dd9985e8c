import { expect, test } from "vitest";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { read } from "@/lib/platform/database/database";
import { listRecords } from "@/lib/views/decision/list-records";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { ADMIN, useDatabase } from "../support/in-process";
import { sweepUpTo } from "../support/retention";

useDatabase();

/** A job that is tried every minute of a day, and done at the first try. Gives its runs, newest first. */
async function triedAllDay(key: { job: string; period: string }) {
  const runIds = Array.from({ length: 1440 }, (_, minute) => `minute-${minute}`);
  await receiveRecords(
    ADMIN,
    runIds.map((runId, minute) => ({ ...key, runId, status: minute === 0 ? "succeeded" : "refused" })),
  );
  return runIds.toReversed();
}

test("a period with more runs than SQLite takes parameters has its page, and lists every record", async () => {
  const key = { job: "listed", period: "2026-10-02" };
  const runIds = await triedAllDay(key);

  const { records } = await readDecisionPage(ADMIN, key, new Date());
  expect(records.map(({ runId }) => runId)).toEqual(runIds.slice(0, 100));
  const first = await listRecords(ADMIN, { ...key, limit: 1000 });
  const second = await listRecords(ADMIN, { ...key, limit: 1000, cursor: first.nextCursor! });
  expect([...first.items, ...second.items].map(({ runId }) => runId)).toEqual(runIds);
  expect(second.nextCursor).toBeNull();
});

test("such a period does not stop retention", async () => {
  await triedAllDay({ job: "swept", period: "2026-10-02" });
  await sweepUpTo(Date.now() + 1000);
  expect(await read().record.count()).toBe(0);
});
