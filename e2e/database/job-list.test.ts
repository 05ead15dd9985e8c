import { beforeAll, expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { archiveJob } from "@/lib/features/jobs/archive";
import { renameJob } from "@/lib/features/jobs/rename";
import type { JobListFilter } from "@/lib/protocol/job-list";
import { listJobRows } from "@/lib/views/jobs/list-jobs";
import { ADMIN, useDatabase } from "../support/in-process";
import { ago } from "../support/stops";

useDatabase();
const list = (filter: JobListFilter = {}) => listJobRows(ADMIN, filter, new Date());

/** One period for each sign, oldest first. */
async function jobWith(job: string, history: string, definition = {}) {
  await defineJob(ADMIN, job, definition, new Date());
  for (const [at, sign] of [...history].entries()) {
    const status = sign === "+" ? "succeeded" : "failed";
    await receiveRecords(ADMIN, [{ job, runId: `${at}`, status, startedAt: ago(3600 * (history.length - at)) }]);
  }
}

beforeAll(async () => {
  await jobWith("job 10", "--++++++++++", { tags: ["Billing"], owner: "Zoe's team" });
  await jobWith("job 9", "+-", { tags: ["billing", "api"], owner: "Accounts" });
  await jobWith("typo", "++");
  await renameJob(ADMIN, "typo", { name: "job 100%" }, new Date());
  await jobWith("job new", "");
  await jobWith("job old", "+", { tags: ["billing", "legacy"] });
  await archiveJob(ADMIN, "job old", { reason: "Retired" }, new Date());
});

test.each<[JobListFilter, string[]]>([
  [{}, ["job 9", "job 10", "job 100%", "job new"]],
  [{ search: "ＴＹＰＯ" }, ["job 100%"]],
  [{ search: "%" }, ["job 100%"]],
  [{ tag: "BILLING" }, ["job 9", "job 10"]],
  [{ tag: "billing", status: "archived" }, ["job old"]],
  [{ owner: "accounts" }, ["job 9"]],
  [{ status: "unowned" }, ["job 100%", "job new"]],
  [{ status: "stopped" }, ["job 9", "job 10"]],
  [{ status: "recentStop" }, ["job 9"]],
  [{ below: 100 }, ["job 9", "job 10"]],
  [{ below: 50 }, []],
  [{ sort: "rate" }, ["job 9", "job 10", "job 100%", "job new"]],
  [{ sort: "rate", descending: true }, ["job 100%", "job 10", "job 9", "job new"]],
  [{ sort: "owner", descending: true }, ["job 10", "job 9", "job 100%", "job new"]],
  [{ page: 9, pageSize: 3 }, ["job new"]],
])("the filter %j", async (filter, names) => {
  expect((await list(filter)).rows.map(({ name }) => name)).toEqual(names);
});

test("a row has its ten latest periods, and a rate that counts earlier ones too", async () => {
  const { rows, tags } = await list();
  expect(rows[1].recent.map(({ period }) => period).join()).toBe("2,3,4,5,6,7,8,9,10,11");
  expect(rows.map(({ success }) => success && [success.ok, success.periods])).toEqual([[1, 2], [10, 12], [2, 2], null]);
  expect(tags).toEqual(["api", "Billing"]);
});
