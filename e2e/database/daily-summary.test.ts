import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { pauseJob } from "@/lib/core/jobs/pauses";
import { takeLease } from "@/lib/core/leases/take-lease";
import { storeRecords } from "@/lib/core/records/store-records";
import { outboxHealth } from "@/lib/features/outbox/health";
import { storeSummary } from "@/lib/features/summary/store-summary";
import { lastPass } from "@/lib/features/watcher/health";
import { write } from "@/lib/platform/database/database";
import { jobInput } from "@/lib/protocol/job-definition";
import { recordSchema } from "@/lib/protocol/record-schema";
import { ADMIN } from "../support/in-process";
import { useOutbox } from "../support/outbox";

const outbox = useOutbox("2076-01-15T08:00+09:00");
const HOUR = 3600;
const RULES = { timeZone: "Asia/Tokyo", summaryAt: "09:00" };
const VERIFIED = {
  status: "succeeded",
  lastStage: "notify",
  artifact: { location: "a.csv", check: "passed" },
  external: "confirmed",
};

const define = (job: string, fields = {}) =>
  defineJob(ADMIN, job, jobInput.parse({ schedule: { everySeconds: 864_000 }, ...fields }), outbox.now);
const record = (job: string, fields: object) =>
  write((tx) => {
    const sent = { job, period: "night", runId: "a", lastSeenAt: outbox.now.toISOString(), ...fields };
    return storeRecords(tx, [{ actor: ADMIN, records: [recordSchema.parse(sent)] }], outbox.now);
  });

/** Goes on by some hours, with a watcher that is well, and gives the channel's summaries. */
async function summaries(channel: any, hours: number) {
  await outbox.after(hours * HOUR);
  lastPass.at = outbox.now;
  await Promise.all([storeSummary(channel, outbox.now), storeSummary(channel, outbox.now)]);
  await outbox.after(0);
  return outbox.receiver.messages(channel.name).filter(({ event }) => event === "summary");
}

test("one goes out each day, also when all is well, and one covers days of downtime", async () => {
  const channel = await outbox.channel("ops", { ...RULES, jobs: ["well"] });
  await define("well");
  await record("well", VERIFIED);
  expect(await summaries(channel, 0.5)).toEqual([]);
  expect(await summaries(channel, 0.5)).toMatchObject([
    {
      title: "Daily summary, 2076-01-15: everything is fine",
      lines: [
        expect.stringMatching(/^This covers 1 job, from Jan 14/),
        expect.stringMatching(/^Succeeded and verified: 1\. /),
      ],
    },
  ]);
  expect(await summaries(channel, 23)).toHaveLength(1);

  await outbox.after(50 * HOUR);
  expect((await outboxHealth(outbox.now))[1]).toMatchObject({
    status: "error",
    cause: expect.stringMatching(/summary/),
  });
  expect((await summaries(channel, 0)).slice(1)).toMatchObject([
    {
      title: "Daily summary, 2076-01-18: no open stops, and no work was verified",
      lines: [expect.stringMatching(/from Jan 15.* to Jan 18/), expect.stringMatching(/^Succeeded and verified: 0\. /)],
    },
  ]);
});

const DOUBTS: [string, (job: string) => Promise<unknown>, RegExp][] = [
  [
    "a paused job",
    (job) => pauseJob(ADMIN, job, { reason: "Audit" }, outbox.now),
    /Paused:\n• .*, since Jan .*: Audit/,
  ],
  ["a run that is only reported", (job) => record(job, { period: "b", status: "succeeded" }), /not verified: 1/],
  ["a job with no schedule", (job) => define(job, { schedule: null }), /1 job has no schedule/],
  ["an unconfirmed job", (job) => record(`${job} too`, VERIFIED), /unconfirmed jobs: 1[^]*Unconfirmed:\n• .* too/],
  [
    "a channel that was never heard from",
    () => outbox.channel("new"),
    /• Alert channel new: not known to be working yet/,
  ],
  [
    "a time with no watcher",
    () => write((tx) => tx.unwatchedSpan.create({ data: { beganAt: outbox.now, endedAt: outbox.now } })),
    /interrupted once[^]*Monitoring interrupted:\n• Jan/,
  ],
];

test.each(DOUBTS)("it does not say that all is well with %s", async (job, arrange, line) => {
  const channel = await outbox.channel("ops", { ...RULES, jobs: [job, `${job} too`] });
  await define(job);
  await record(job, VERIFIED);
  await arrange(job);
  const [summary] = await summaries(channel, 24);
  expect(summary.title).toContain("no open stops, but not everything is verified");
  expect(summary.lines.join("\n")).toMatch(line);
});

test("it counts a stopped chain as one stop, and a team that has only the waiting job is not told that all is well", async () => {
  const whole = await outbox.channel("whole", { ...RULES, jobs: ["extract", "load"] });
  const team = await outbox.channel("team", { ...RULES, jobs: ["load"] });
  await define("extract");
  await define("load", { needs: ["extract"] });
  await record("extract", { status: "failed" });
  await takeLease(ADMIN, { job: "load", period: "night", runId: "b" }, outbox.now);
  const [[ofWhole], [ofTeam]] = [await summaries(whole, 24), await summaries(team, 0)];
  expect(ofWhole.title).toContain("1 stop is open");
  expect(ofTeam.title).toContain("not everything is verified");
  for (const { lines } of [ofWhole, ofTeam]) expect(lines.join("\n")).toMatch(/1 job is waiting[^]*Waiting:\n• load/);
});

test("it lists the stops of jobs that wait for it, in the channel's language and through quiet hours", async () => {
  const quietHours = { from: "00:00", to: "23:59" };
  const channel = await outbox.channel("ops", { ...RULES, tags: ["経理"], locale: "ja", quietHours });
  await define("請求", { tags: ["経理"], alerts: "summary" });
  await define("other", { alerts: "summary" });
  const failed = { status: "failed", lastStage: "save", artifact: VERIFIED.artifact, external: "unknown" };
  const effects = ["confirmed", "confirmed", "unknown"].map((state, at) => ({
    stage: "notify",
    key: `customer${at}`,
    state,
  }));
  await record("請求", { ...failed, effects });
  await record("請求", { ...failed, effects, period: "noon" });
  await record("other", failed);
  const [summary] = await summaries(channel, 24);
  expect(summary.title).toContain("未対応の停止が2件あります");
  expect(summary.lines.at(-1)).toMatch(
    /^・請求（\w+）：保存後、通知前に止まった（.*／送信済み2件、結果不明1件）.*担当：未定。ほかに1件の停止あり。$/,
  );
  if (process.env.SHOW) process.stdout.write(`${JSON.stringify(summary, null, 2)}\n`);
});
