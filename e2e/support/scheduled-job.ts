import { defineJob } from "@/lib/core/definitions/define-job";
import { watchPauses } from "@/lib/core/jobs/pauses";
import { timesOf } from "@/lib/core/periods/spans";
import { storeRecords } from "@/lib/core/records/store-records";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { read, write } from "@/lib/platform/database/database";
import { readDecision } from "@/lib/views/decision/read-decision";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { ADMIN } from "./in-process";

/** Moves a job through a month of 2026 in Tokyo, with times written `day hh:mm[:ss]`. It needs `useDatabase`. */
export function inTokyo(month: string) {
  const tokyo = (time: string) => new Date(`2026-${month}-${time.replace(" ", "T")}+09:00`);
  const startedAt = (time: string, status = "succeeded") => ({ status, startedAt: tokyo(time).toISOString() });

  async function jobFrom(job: string, definition: object, now: Date) {
    await defineJob(ADMIN, job, definition, now);
    return {
      record: (time: string, fields: object) =>
        write((tx) =>
          storeRecords(
            tx,
            [{ actor: ADMIN, records: [{ job, runId: "a", lastSeenAt: tokyo(time).toISOString(), ...fields }] }],
            tokyo(time),
          ),
        ),
      decision: (period: string, time: string) => readDecision(ADMIN, { job, period }, tokyo(time)),
      async statesAt(time: string | Date) {
        const now = typeof time === "string" ? tokyo(time) : time;
        await watchPauses(now);
        await watchPass(now, new AbortController().signal);
        const { items } = await listPeriods(ADMIN, { job, limit: 1000 });
        const spans = await read().period.findMany({ where: { job: { name: job }, span: { not: null } } });
        return Object.fromEntries([
          ...items.map(({ period, state }) => [period, state]),
          ...spans.flatMap((row) => timesOf(row).map(({ name }) => [name, row.state])),
        ]);
      },
    };
  }
  return { tokyo, startedAt, jobFrom };
}

export const daily = (cron: string, rest = {}, calendar?: string) => ({
  schedule: { cron, timeZone: "Asia/Tokyo", ...(calendar && { calendar }) },
  period: { unit: "day", offset: 0 } as const,
  ...rest,
});
