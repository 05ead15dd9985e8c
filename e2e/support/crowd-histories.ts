import { createHash } from "node:crypto";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { takeLease, renewLease } from "@/lib/core/leases/take-lease";
import { orderResume } from "@/lib/core/orders/order-resume";
import { changePeriod } from "@/lib/core/periods/change-period";
import { periodId } from "@/lib/core/periods/period";
import { voidRecord } from "@/lib/core/records/correct-record";
import { recordsByPeriod } from "@/lib/core/records/read-records";
import { storeRecords } from "@/lib/core/records/store-records";
import { closePeriod, reopenPeriod } from "@/lib/features/decisions/close-period";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { disputePeriod, verifyPeriod } from "@/lib/features/decisions/review-period";
import { write } from "@/lib/platform/database/database";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { Report } from "@/lib/rules/decision/report";
import { DEFAULT_STAGES, isWriting, type Stage } from "@/lib/rules/decision/stages";
import { RENAMED, VARIED_REPORTS, refused } from "@/lib/rules/decision/testing/varied-reports";
import { readDecision } from "@/lib/views/decision/read-decision";
import { ADMIN } from "./in-process";

export const PERIOD = "all-day";
export const BEGIN = Date.UTC(2026, 9, 1);

/** What happens to a job, so that it can happen to two alike. */
export interface Step {
  name: string;
  now: Date;
  play(job: string): Promise<unknown>;
}

export type Sent = Report & { runId: string; period?: string };

export function send(job: string, reports: Sent[], now: Date) {
  const records = reports.map((report) => ({ job, period: PERIOD, ...report }));
  return write((tx) => storeRecords(tx, [{ actor: ADMIN, records }], now));
}

export const safe = (stages: Stage[]) =>
  stages.map((stage): Stage => (isWriting(stage) ? { ...stage, repeatSafe: "same_result" } : stage));

const DEFINITIONS: JobInput[] = [
  { stages: DEFAULT_STAGES, catchUp: "each" },
  { stages: safe(DEFAULT_STAGES), catchUp: "each" },
  { stages: safe(DEFAULT_STAGES), catchUp: "latest" },
  { stages: safe(RENAMED), catchUp: "latest" },
  { stages: [{ name: "fetch", kind: "input" }], catchUp: "each" },
];

export async function resume(job: string, now: Date) {
  const key = { job, period: PERIOD };
  for (let round = 0; round < 2; round++) {
    const { version, checklist } = await readDecision(ADMIN, key, now);
    for (const { item } of checklist.filter(({ answer }) => !answer))
      await giveAnswer(ADMIN, { ...key, version, item, answer: item.startsWith("done:") ? "no" : "yes" }, now);
  }
  const { version, gate } = await readDecision(ADMIN, key, now);
  await orderResume(ADMIN, { ...key, version, fromStage: gate.fromStage ?? "fetch", reason: "Try again." }, now);
}

/** A day of one period. Each seed favours a few sorts of record, since with all of them every verdict would be alike. */
export function crowdHistory(seed: number, length: number): Step[] {
  let drawn = 0;
  const below = (limit: number) => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() % limit;
  const oneOf = <Item>(items: Item[]) => items[below(items.length)]!;
  const usual = Array.from({ length: 1 + below(4) }, () => oneOf(VARIED_REPORTS));
  const runIds: string[] = [];
  let time = BEGIN;

  const newRunId = () => runIds[runIds.push(`run-${below(1000)}-${runIds.length}`) - 1]!;
  const ago = (seconds: number) => new Date(time - below(seconds) * 1000).toISOString();
  const report = (runId: string): Sent => ({
    runId,
    ...oneOf(below(12) === 0 ? VARIED_REPORTS : usual),
    ...(below(3) === 0 && { lastSeenAt: ago(below(4) === 0 ? 3000 : 20) }),
  });
  const newRun = (): Sent => ({ ...report(newRunId()), ...(below(2) === 0 && { startedAt: ago(oneOf([30, 3000])) }) });
  const sending = (reports: Sent[]) => (job: string, now: Date) => send(job, reports, now);
  const definition = (): JobInput => ({
    ...oneOf(DEFINITIONS),
    graceSeconds: oneOf([5, 60]),
    silenceSeconds: oneOf([60, 600]),
    maxDurationSeconds: oneOf([300, 3600]),
  });
  const defining = (input: JobInput) => (job: string, now: Date) => defineJob(ADMIN, job, input, now);
  const verb =
    (act: (input: { job: string; period: string; version: number; reason: string }, now: Date) => Promise<unknown>) =>
    async (job: string, now: Date) => {
      const { version } = await readDecision(ADMIN, { job, period: PERIOD }, now);
      await act({ job, period: PERIOD, version, reason: "Looked at it." }, now);
    };

  type Play = (job: string, now: Date) => Promise<unknown>;
  const kinds: [weight: number, name: string, draw: () => Play][] = [
    [36, "a new run", () => sending([newRun()])],
    [6, "a batch", () => sending(Array.from({ length: 2 + below(8) }, newRun))],
    [12, "a recent run's record", () => sending([report(oneOf(runIds.slice(-3)))])],
    [6, "a recent run's success", () => sending([{ runId: oneOf(runIds.slice(-3)), status: "succeeded" }])],
    [6, "an old run's record", () => sending([report(oneOf(runIds))])],
    [1, "an emptied output", () => sending([{ runId: newRunId(), ...refused({ emptiedOutputOf: oneOf(runIds) }) }])],
    [
      6,
      "a lease",
      (runId = newRunId()) =>
        async (job, now) => {
          const { granted, refusal, runs } = await takeLease(ADMIN, { job, period: PERIOD, runId }, now);
          return [granted, refusal, granted ? runs : runs.filter(({ status }) => status !== "refused")];
        },
    ],
    [
      3,
      "a renewal",
      (runId = oneOf(runIds.slice(-3))) =>
        async (job, now) =>
          (await renewLease(ADMIN, { record: { job, period: PERIOD, runId, status: "running" } }, now)).cause,
    ],
    [
      2,
      "a void",
      (runId = oneOf(runIds)) =>
        async (job, now) => {
          const id = periodId(await findJob(job), PERIOD);
          const record = (await recordsByPeriod([id])).get(id)?.findLast((each) => each.runId === runId);
          if (record) await voidRecord(ADMIN, record.id, { reason: "Sent by mistake." }, now);
        },
    ],
    [2, "a changed definition", () => defining(definition())],
    [2, "a look at the time", () => (job, now) => changePeriod({ job, period: PERIOD }, now, () => null)],
    [2, "a closure", () => verb((input, now) => closePeriod(ADMIN, { ...input, as: "skipped" }, now))],
    [1, "a reopening", () => verb((input, now) => reopenPeriod(ADMIN, input, now))],
    [1, "a verification", () => verb((input, now) => verifyPeriod(ADMIN, input, now))],
    [1, "a dispute", () => verb((input, now) => disputePeriod(ADMIN, input, now))],
    [2, "a resume", () => resume],
    [2, "a run of the job after it", () => (job, now) => send(`${job}-next`, [{ runId: "next" }], now)],
  ];
  const weighted = kinds.flatMap((kind) => Array.from({ length: kind[0] }, () => kind));

  const step = (name: string, play: Play): Step => {
    const now = new Date(time);
    // Another server's clock may be behind.
    time += oneOf([0, 1, 1, 5, 5, 5, 20, 20, 100, -30]) * 1000;
    return { name, now, play: (job) => play(job, now) };
  };
  const isNeeded = below(3) === 0;
  return [
    step("a definition", defining(definition())),
    step("a job after it", (job, now) => defineJob(ADMIN, `${job}-next`, { needs: isNeeded ? [job] : [] }, now)),
    step("a crowd", sending(Array.from({ length: 15 + below(30) }, newRun))),
    ...Array.from({ length }, () => oneOf(weighted)).map(([, name, draw]) => step(name, draw())),
  ];
}
