import { setTimeout } from "node:timers/promises";
import { chunks } from "@/lib/base/collections";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { slotsAfter } from "@/lib/rules/schedule/slots";
import type { CronSchedule, PeriodRule } from "@/lib/rules/schedule/types";
import { DAY, HOUR, MINUTE } from "@/lib/rules/schedule/wall-clock";
import type { Admin } from "./install";
import { forEachIndex, jobName } from "./load";

const ZONES = ["UTC", "Asia/Tokyo", "Europe/Berlin", "America/New_York"];
const TEAMS = ["billing", "data", "growth", "platform", "search", "security", "support"];

interface BenchJob {
  index: number;
  schedule: CronSchedule;
  period: PeriodRule;
}

/** Of every 50 jobs, 5 are hourly, 41 daily, 3 weekly and one monthly. */
function benchJob(index: number): BenchJob {
  const [kind, minute, hour] = [index % 50, (index * 7) % 60, (20 + (index % 11)) % 24];
  const [cron, unit] =
    kind < 5
      ? [`${minute} * * * *`, "hour" as const]
      : kind < 46
        ? [`${minute} ${hour} * * *`, "day" as const]
        : kind < 49
          ? [`${minute} ${hour} * * 1`, "week" as const]
          : [`${minute} ${hour} 1 * *`, "month" as const];
  return { index, schedule: { cron, timeZone: ZONES[index % ZONES.length] ?? "UTC" }, period: { unit, offset: 0 } };
}

const FAILURES = [
  { failedStage: "fetch", reason: "The source did not answer." },
  { lastStage: "fetch", failedStage: "aggregate", reason: "Out of memory." },
];
const UNSENT = { lastStage: "save", external: "unknown", reason: "notify timed out" };

/** One run in 100 stops, and of every 13th job one in 8. A second run puts it right, except in the last day. */
function recordsAt({ index, schedule, period }: BenchJob, slot: number, now: number): object[] {
  const luck = Math.imul((slot / MINUTE) ^ (index * 7919), 2_654_435_761) >>> 8;
  const key = { job: jobName(index), period: periodOfSlot(schedule, period, slot) };
  const length = ((index % 12) + 1) * MINUTE + (luck % 90) * 1000;
  const run = (runId: string, start: number): object => ({
    ...key,
    runId: `${runId}-${slot}`,
    startedAt: new Date(start).toISOString(),
    lastSeenAt: new Date(Math.min(start + length, now)).toISOString(),
    ...(index % 20 === 7 && { costUsd: (luck % 200) / 100 }),
  });
  const success = { status: "succeeded", lastStage: "notify", external: "confirmed" };
  if (luck % (index % 13 === 0 ? 8 : 100) > 0) return [{ ...run("first", slot), ...success }];
  if (slot > now - DAY) return [{ ...run("first", slot), status: "failed", ...UNSENT }];
  return [
    { ...run("first", slot), status: "failed", ...FAILURES[(luck >>> 9) % FAILURES.length] },
    { ...run("second", slot + length + (5 + (luck % 173)) * MINUTE), ...success },
  ];
}

/** Sends the history through the API, day by day, so that one job's rows lie as far apart as they would in life. */
export async function reportHistory({ call }: Pick<Admin, "call">, jobs: number, days: number): Promise<number> {
  const now = Date.now();
  const all = Array.from({ length: jobs }, (_, index) => benchJob(index));
  await forEachIndex(jobs, async (index) => {
    const { schedule, period } = benchJob(index);
    const definition = {
      schedule,
      period,
      tags: [TEAMS[index % TEAMS.length], period.unit === "hour" ? "hourly" : "nightly"],
      // So that last night's starts were expected, and none that comes due during the measurement is missed.
      since: new Date(now - 2 * DAY).toISOString(),
      graceSeconds: (3 * HOUR) / 1000,
    };
    await (await call("PUT", `/jobs/${encodeURIComponent(jobName(index))}`, definition)).text();
  });

  let periods = 0;
  for (let day = now - days * DAY; day < now; day += DAY) {
    const records = all.flatMap((job) => {
      const slots = slotsAfter(job.schedule, day, 25, day + DAY);
      periods += slots.length;
      return slots.flatMap((slot) => recordsAt(job, slot, now));
    });
    for (const batch of chunks(records, 1000)) await (await call("POST", "/records", batch)).text();
  }
  // The server adds up the last weeks within two seconds.
  await setTimeout(5000);
  return periods;
}
