import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { claimOrder } from "@/lib/core/orders/claim-order";
import { readOrder } from "@/lib/core/orders/find-order";
import { orderResume } from "@/lib/core/orders/order-resume";
import { startOrder } from "@/lib/core/orders/start-order";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { write } from "@/lib/platform/database/database";
import type { JobRunner } from "@/lib/protocol/jobs";
import type { Answer } from "@/lib/rules/decision/types";
import { ADMIN, useDatabase } from "../support/in-process";
import { daily, inTokyo } from "../support/scheduled-job";

useDatabase();

const { tokyo, startedAt, jobFrom } = inTokyo("10");
const PERIOD = "2026-10-02";

/** A job whose run failed at 23:00 on the second. */
async function failedAtEleven(definition: object, runner: JobRunner | null = { kind: "wrapped" }) {
  const job = `job ${randomUUID()}`;
  const made = await jobFrom(job, { stages: [{ name: "run", kind: "save" }], ...definition }, tokyo("02 22:30"));
  await write(async (tx) => saveJobs(tx, { ...(await lockJob(tx, job)), runner }));
  await made.record("02 23:00", { ...startedAt("02 23:00", "failed"), period: PERIOD });
  const key = { job, period: PERIOD, version: (await made.decision(PERIOD, "02 23:00")).version };
  return {
    key,
    isAsked: async (time: string) =>
      (await made.decision(PERIOD, time)).checklist.some(({ item }) => item === "same_work"),
    async gateAfter(time: string, answers: Record<string, Answer>) {
      for (const [item, answer] of Object.entries(answers))
        await giveAnswer(ADMIN, { ...key, item, answer }, tokyo(time));
      return (await made.decision(PERIOD, time)).gate.action;
    },
  };
}

test.each([
  ["the date changes in the job's zone", daily("0 23 * * *"), "02 23:59", "03 00:01"],
  ["a later slot has come", { schedule: daily("0,30 23 * * *").schedule }, "02 23:29", "02 23:31"],
  ["its interval has passed", { schedule: { everySeconds: 2400 } }, "02 23:39", "02 23:41"],
  ["the date changes in UTC, with no schedule", {}, "03 08:59", "03 09:01"],
])("a wrapped command is asked about once %s", async (_, definition, before, after) => {
  const stop = await failedAtEleven(definition);
  expect([await stop.isAsked(before), await stop.isAsked(after)]).toEqual([false, true]);
});

test("a missed period is asked about from the day after its slot", async () => {
  const name = `job ${randomUUID()}`;
  const job = await jobFrom(name, daily("0 9 2 * *"), tokyo("01 12:00"));
  await defineJob(ADMIN, name, {}, tokyo("01 12:00"), { runner: "wrapped" });
  const items = async (time: string) => (await job.decision(PERIOD, time)).checklist.map(({ item }) => item);
  expect(await items("02 23:00")).not.toContain("same_work");
  expect(await items("03 01:00")).toContain("same_work");
});

test.each([
  ["mentions RESUMEGATE_PERIOD", {}, { kind: "wrapped", mentionsPeriod: true }],
  ["a person has vouched for", { worksOnPeriod: true }, { kind: "wrapped" }],
  ["has stages of its own", {}, { kind: "stages" }],
  ["has no runner", {}, null],
] as const)("a job that %s is not asked", async (_, definition, runner) => {
  expect(await (await failedAtEleven(daily("0 23 * * *", definition), runner)).isAsked("05 12:00")).toBe(false);
});

test("a No locks the resume, but not closing as done", async () => {
  const stop = await failedAtEleven(daily("0 23 * * *"));
  expect(await stop.gateAfter("03 01:00", { not_running: "yes", "done:run": "no", same_work: "no" })).toBe("locked");
  expect(await stop.gateAfter("03 01:00", { "done:run": "yes" })).toBe("close");
  expect(await stop.gateAfter("03 01:00", { "done:run": "no", same_work: "yes" })).toBe("resume");
});

test("an order from before midnight does not start after it", async () => {
  const stop = await failedAtEleven(daily("0 23 * * *"));
  await stop.gateAfter("02 23:58", { not_running: "yes", "done:run": "no" });
  const { orderId } = await orderResume(ADMIN, { ...stop.key, fromStage: "run", reason: "test" }, tokyo("02 23:58"));
  const { claim } = await claimOrder(ADMIN, orderId, { agent: "host" }, tokyo("02 23:59:50"));
  await expect(startOrder(ADMIN, orderId, { claim, runId: "b" }, tokyo("03 00:00:10"))).rejects.toThrow();
  expect(await readOrder(ADMIN, orderId, tokyo("03 00:01"))).toMatchObject({
    status: "cancelled",
    endCause: "day_passed",
  });
});
