import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { storeRecords } from "@/lib/core/records/store-records";
import { closePeriod } from "@/lib/features/decisions/close-period";
import { agentHealth } from "@/lib/features/health/host-health";
import { archiveJob, unarchiveJob } from "@/lib/features/jobs/archive";
import { readShift } from "@/lib/features/shifts/read-shift";
import { storeSummary } from "@/lib/features/summary/store-summary";
import { write } from "@/lib/platform/database/database";
import { jobInput } from "@/lib/protocol/job-definition";
import { recordSchema } from "@/lib/protocol/record-schema";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readMetrics } from "@/lib/views/metrics/metrics";
import { readTimeline } from "@/lib/views/timeline/read-timeline";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { readTriage } from "@/lib/views/triage/read-triage";
import { readWall } from "@/lib/views/wall/read-wall";
import { ADMIN } from "../support/in-process";
import { useOutbox } from "../support/outbox";

const outbox = useOutbox("2076-01-15T08:00Z");
const key = { job: "retired", period: "night" };

const record = (fields: object) =>
  write((tx) => {
    const sent = { ...key, runId: "a", lastSeenAt: outbox.now.toISOString(), ...fields };
    return storeRecords(tx, [{ actor: ADMIN, records: [recordSchema.parse(sent)] }], outbox.now);
  });

async function views(tag?: string) {
  const window = { from: "2076-01-15T07:00:00Z", tag, timeZone: "UTC" };
  return {
    triage: await readTriage(ADMIN, { tag }, outbox.now),
    periods: await listPeriods(ADMIN, { tag, limit: 100 }),
    wall: await readWall(ADMIN, tag, outbox.now),
    timeline: await readTimeline(ADMIN, window, outbox.now),
    shift: await readShift(ADMIN, window, outbox.now),
  };
}

const naming = (all: object) =>
  Object.entries(all).flatMap(([name, view]) => (JSON.stringify(view).includes(key.job) ? name : []));

async function jobsInMetrics() {
  const { text } = await readMetrics(ADMIN, outbox.now);
  return [...text.matchAll(/^resumegate_jobs\{.*\} (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}

test("an archived job is in no view or count, and one that runs again is marked until a person has seen to it", async () => {
  const channel = await outbox.channel("ops", { timeZone: "UTC", summaryAt: "09:00" });
  async function nextSummary(hours: number) {
    await outbox.after(hours * 3600);
    await storeSummary(channel, outbox.now);
    await outbox.after(0);
    return outbox.receiver
      .messages("ops")
      .findLast(({ event }) => event === "summary")
      .lines.join("\n");
  }
  await defineJob(ADMIN, "kept", jobInput.parse({ tags: ["team"] }), outbox.now);
  await defineJob(ADMIN, key.job, jobInput.parse({ tags: ["team", "old"], resume: { via: "agent" } }), outbox.now);
  await record({ status: "failed", failedStage: "fetch" });
  const { version } = await readDecision(ADMIN, key, outbox.now);
  await closePeriod(ADMIN, { ...key, version, as: "skipped", reason: "Not needed" }, outbox.now);
  await outbox.after(60);
  expect(naming(await views())).toEqual(["triage", "periods", "wall", "timeline", "shift"]);
  expect([await jobsInMetrics(), (await agentHealth(outbox.now)).length]).toEqual([2, 1]);

  await archiveJob(ADMIN, key.job, { reason: "Replaced" }, outbox.now);
  expect([naming(await views()), naming(await views("team"))]).toEqual([[], []]);
  expect(await views()).toMatchObject({ triage: { jobs: { total: 1 } }, shift: { stops: { total: 0 } } });
  expect((await views("old")).triage.tag).toEqual({ name: "old", jobs: 0 });
  expect([await jobsInMetrics(), await agentHealth(outbox.now)]).toEqual([1, []]);
  expect(await nextSummary(1)).not.toContain(key.job);

  await record({ period: "again", runId: "b", status: "succeeded" });
  expect((await views()).triage).toMatchObject({
    jobs: { returned: 1 },
    quietJobs: [
      { job: key.job, returned: true },
      { job: "kept", returned: false },
    ],
  });
  expect(await nextSummary(24)).toContain("Back from the archive:\n• retired");
  await record({ period: "once more", runId: "c", status: "failed" });
  expect((await views()).triage.rows).toMatchObject([{ job: key.job, returned: true }]);
  await unarchiveJob(ADMIN, key.job, outbox.now);
  expect((await views()).triage).toMatchObject({ jobs: { returned: 0 }, rows: [{ returned: false }] });
});
