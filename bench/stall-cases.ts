// The large things that a person, a host or the server itself can do, each of which could hold up other callers.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { chunks } from "@/lib/base/collections";
import { withConnection, type Place } from "@/lib/platform/database/connection";
import { MOST_IDS_AT_ONCE } from "@/lib/protocol/items";
import type { JobChanges } from "@/lib/protocol/job-changes";
import { PAGE_SIZES } from "@/lib/protocol/job-list";
import type { Skippable } from "@/lib/protocol/periods";
import type { PlanPreview } from "@/lib/protocol/plans";
import { DAY, HOUR, MINUTE } from "@/lib/rules/schedule/wall-clock";
import { copyPeriods } from "./copy-rows";
import { importSheet } from "./import-figures";
import { SECRET, STOP, startServer, withServer, type Admin } from "./install";
import { forEachIndex, jobName } from "./load";
import { whole } from "./sheet";

export const FULL_SIZES = { periods: 525_600, stops: 10_000, jobs: 1000, rows: 100_000, steps: 1000, items: 100_000 };
export const SHORT_SIZES = { periods: 2000, stops: 300, jobs: 20, rows: 1000, steps: 50, items: 2000 };
type Sizes = typeof FULL_SIZES;

export interface StallCase {
  name: string;
  /** Gives the part that is measured. */
  prepare(): Promise<() => Promise<unknown>>;
}

const ago = (ms: number): string => new Date(Date.now() - ms).toISOString();
const numbered = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

const STAGES = [
  { name: "fetch", kind: "input" },
  { name: "save", kind: "save" },
  { name: "notify", kind: "external" },
];
const DAILY = { schedule: { cron: "0 0 * * *", timeZone: "UTC" }, period: { unit: "day" } };

export async function startLargeInstall(place: Place, { periods, stops, jobs }: Sizes): Promise<Admin> {
  const start = (): Promise<Admin> => startServer(place.dataDir, place.databaseUrl);
  await withServer(start(), async ({ call }) => {
    const histories = {
      healthy: { count: 1, report: { status: "succeeded", lastStage: "notify", external: "confirmed" } },
      stopped: { count: stops, report: STOP },
      harmless: { count: stops, report: { status: "failed", failedStage: "fetch" } },
    };
    for (const [job, { count, report }] of Object.entries(histories)) {
      await call("PUT", `/jobs/${job}`, { stages: STAGES });
      const records = numbered(count, (at) => {
        const time = ago((count - at) * MINUTE);
        return { job, period: `${job}-${at}`, runId: `${at}`, startedAt: time, lastSeenAt: time, ...report };
      });
      for (const batch of chunks(records, 1000)) await (await call("POST", "/records", batch)).text();
    }
    await call("PUT", "/calendars/office", { weekdaysOff: [0] });
    const onCalendar = { ...DAILY, schedule: { ...DAILY.schedule, calendar: "office" } };
    await forEachIndex(jobs, (at) => call("PUT", `/jobs/${encodeURIComponent(jobName(at))}`, onCalendar));
  });
  await copyPeriods(place, { where: `"name" = 'healthy-0'`, times: periods - 1, everyMs: MINUTE });
  return start();
}

/** Calls whose answers are read to their end, as JSON. */
function callsOf({ call }: Admin): <Answer>(method: string, path: string, body?: unknown) => Promise<Answer> {
  return async (method, path, body) => (await call(method, path, body)).json() as never;
}

const doing = (name: string, act: () => Promise<unknown>): StallCase => ({ name, prepare: async () => act });

/** Reads an answer without keeping it. A long one is left after five seconds, because each part is like the last. */
function reading({ call }: Admin, name: string, path: string): StallCase {
  return doing(name, async () => {
    const began = performance.now();
    const reader = (await call("GET", path)).body?.getReader();
    while (reader && !(await reader.read()).done) if (performance.now() - began > 5000) return reader.cancel();
  });
}

/** The body is made beforehand, so that making it delays no measured request. `status` is the one that is expected. */
function sending(server: Admin, name: string, path: string, make: () => Buffer | object, status = 200): StallCase {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  return {
    name,
    async prepare() {
      const made = make();
      const body = new Uint8Array(Buffer.isBuffer(made) ? made : Buffer.from(JSON.stringify(made)));
      return async () => {
        const reply = await fetch(`${server.url}/api/v1${path}`, { method: "POST", headers, body });
        const text = await reply.text();
        if (reply.status !== status) throw new Error(`${name}: ${reply.status} ${text.slice(0, 500)}`);
      };
    },
  };
}

function readCases(server: Admin, place: Place): StallCase[] {
  const night = `from=${ago(12 * HOUR)}`;
  const env = { RESUMEGATE_DATA_DIR: place.dataDir, DATABASE_URL: place.databaseUrl ?? "", RESUMEGATE_SECRET: SECRET };
  return [
    doing("adding up a year's weeks, in the background", () => setTimeout(3000)),
    reading(server, "all the figures", "/stats"),
    reading(server, "a night's timeline", `/timeline?${night}`),
    reading(server, "a night's shift report", `/shift?${night}`),
    sending(server, "signing it off", "/shift/signoff", () => ({ from: ago(12 * HOUR) }), 201),
    reading(server, "a week's shift report", `/shift?from=${ago(6.9 * DAY)}`),
    reading(server, "exporting the long history", "/records/export?job=healthy"),
    doing("taking a backup", () =>
      promisify(execFile)(process.execPath, ["bin/resumegate.js", "backup", join(place.dataDir, "measured.backup")], {
        env: { ...process.env, ...env },
      }),
    ),
  ];
}

function stopCases(server: Admin, { stops }: Sizes): StallCase[] {
  const ask = callsOf(server);
  const [many, key] = [`${whole(stops)} stops`, { job: "stopped", period: "stopped-0" }];
  const stages = [...STAGES, { name: "tidy", kind: "save" }];
  let skipped: Skippable["items"] = [];
  return [
    doing("changing the stages of the long history", () => ask("PUT", "/jobs/healthy", { stages })),
    doing("renaming that job", () => ask("POST", "/jobs/healthy/rename", { name: "retired" })),
    doing(`changing stages and urgency, with ${many}`, () => ask("PUT", "/jobs/stopped", { stages, urgent: true })),
    doing("setting ranges, pausing and unpausing that job", async () => {
      await ask("PUT", "/jobs/stopped/expected-ranges", { durationSeconds: { max: 60 } });
      for (const verb of ["pause", "unpause"]) await ask("POST", `/jobs/stopped/${verb}`, {});
    }),
    doing(`taking ${many}, and giving them back`, async () => {
      for (const verb of ["take", "release"]) await ask("POST", `/stops/${verb}`, key);
    }),
    doing("listing and skipping 1,000 stops", async () => {
      skipped = (await ask<Skippable>("GET", "/skippable?job=harmless")).items;
      const periods = skipped.map(({ job, period, version }) => ({ job, period, version }));
      await ask("POST", "/skips", { periods, reason: "Benchmark" });
    }),
    doing("reopening them", () => {
      const [{ job, period, version } = { job: "", period: "", version: 0 }] = skipped;
      return ask("POST", "/reopenings", { job, period, version, reason: "Benchmark", wholeBatch: true });
    }),
    doing(`marking a job safe, which closes ${many}`, async () => {
      await ask("POST", "/records", { job: "harmless", period: "later", runId: "2", status: "succeeded" });
      await ask("PUT", "/jobs/harmless/safe-to-run-again", { ground: "same_result" });
    }),
    doing(`defining a job that has missed ${whole(stops)} times`, () =>
      ask("PUT", "/jobs/missed", {
        schedule: { cron: "* * * * *", timeZone: "UTC" },
        period: { unit: "slot" },
        since: ago((stops - 2) * MINUTE),
      }),
    ),
    reading(server, "a night's shift report, with those decisions", `/shift?from=${ago(11 * HOUR)}`),
    reading(server, "exporting the audit log", "/audit/export"),
  ];
}

function manyJobCases(server: Admin, { jobs, steps }: Sizes): StallCase[] {
  const ask = callsOf(server);
  const hermesJob = { listed: true, schedule: { kind: "cron", expr: "0 9 * * *" }, paused: false, incidents: [] };
  const unset = { pausedReason: null, deliver: null, nextRunAt: null, notepad: null, findings: null };
  const sync = (): object => ({
    ...{ source: "benchmark", host: "benchmark", profile: "default", timeZone: "UTC", readAt: ago(0) },
    ...{ watching: true, attempts: [], more: false, faults: [] },
    jobs: numbered(jobs, (at) => ({ id: `${at}`, name: `synced ${at}`, ...hermesJob, ...unset })),
  });
  const range = { job: "planned", from: ago(steps * DAY).slice(0, 10), to: ago(DAY).slice(0, 10) };
  const preview = (): Promise<PlanPreview> => ask("GET", `/plans/preview?${new URLSearchParams(range)}`);
  let planId = "";
  return [
    doing(`tagging ${whole(jobs)} jobs, and undoing it`, async () => {
      for (const some of chunks(numbered(jobs, jobName), Math.max(...PAGE_SIZES))) {
        const { undo } = await ask<JobChanges>("POST", "/job-changes", { action: "addTag", tag: "a", jobs: some });
        await ask("POST", "/job-changes/undo", { undo });
      }
    }),
    doing("changing their calendar", () => ask("PUT", "/calendars/office", { weekdaysOff: [0, 6] })),
    sending(server, `a source's first sync of ${whole(jobs)} jobs`, "/hermes/syncs", sync),
    sending(server, "its next sync", "/hermes/syncs", sync),
    doing("removing that source", async () => {
      const { items } = await ask<{ items: { id: string }[] }>("GET", "/sources");
      await ask("DELETE", `/sources/${items[0]?.id}`);
    }),
    {
      name: `previewing a plan of ${whole(steps)} steps`,
      async prepare() {
        await ask("PUT", "/jobs/planned", { ...DAILY, since: `${range.from}T00:00:00Z`, resume: { via: "agent" } });
        return preview;
      },
    },
    {
      name: "starting it",
      async prepare() {
        const { revision, checklist } = await preview();
        const body = { ...range, revision, confirmed: checklist.map(({ item }) => item), reason: "Benchmark" };
        return async () => (planId = (await ask<{ id: string }>("POST", "/plans", body)).id);
      },
    },
    doing("cancelling it", () => ask("POST", `/plans/${planId}/cancel`, {})),
  ];
}

function largeInputCases(server: Admin, { rows, items }: Sizes): StallCase[] {
  const ask = callsOf(server);
  const run = { job: "mailing", period: "today", runId: "1" };
  const notepad = Object.fromEntries(numbered(10_000, (at) => [`key ${at}`, at]));
  const effects = numbered(10_000, () => ({ state: "unknown" }));
  const wrongAtTheEnd = [...numbered(24, () => ({ ...run, effects })), { ...run, status: "what" }];
  const path = "/imports?timeZone=Asia/Tokyo";
  return [
    {
      name: `leaving out ${whole(items)} items`,
      async prepare() {
        await ask("PUT", "/jobs/mailing", { stages: STAGES });
        await ask("POST", "/records", { ...run, status: "running", lastStage: "save" });
        const lists = chunks(numbered(items, String), MOST_IDS_AT_ONCE);
        for (const [from, ids] of lists.entries())
          await ask("POST", "/items/changes", { ...run, from, changes: [{ kind: "listed", stage: "notify", ids }] });
        await ask("POST", "/records", { ...run, ...STOP });
        const { version } = await ask<{ version: number }>("GET", "/decision?job=mailing&period=today");
        const ruling = { stage: "notify", ruling: "leave_out", group: "open", count: items, note: "Benchmark" };
        return () => ask("POST", "/items/rulings", { job: run.job, period: run.period, version, ...ruling });
      },
    },
    reading(server, "exporting them", "/items/export?job=mailing&period=today"),
    sending(server, "a record with 10,000 notepad keys", "/records", () => ({ job: "notes", runId: "1", notepad })),
    sending(server, "5 MB of records, of which the last is wrong", "/records", () => wrongAtTheEnd, 400),
    sending(server, `importing ${whole(rows)} rows`, path, () => importSheet(rows)),
    sending(server, "the same file again", path, () => importSheet(rows)),
  ];
}

function deletion(server: Admin, place: Place, { periods }: Sizes): StallCase {
  const ask = callsOf(server);
  const isGone = (): Promise<boolean> =>
    withConnection(place, "snapshot", async (connection) => {
      return (await connection.query(`SELECT 1 FROM "Job" WHERE "backlog" = 'delete'`)).length === 0;
    });
  return doing(`deleting the job with ${whole(periods)} periods`, async () => {
    await ask("POST", "/jobs/retired/archive", { reason: "Benchmark" });
    await ask("DELETE", "/jobs/retired");
    while (!(await isGone())) await setTimeout(1000);
  });
}

/** In order: some go on from what the one before has left. */
export function stallCases(server: Admin, place: Place, sizes: Sizes): StallCase[] {
  return [
    ...readCases(server, place),
    ...stopCases(server, sizes),
    ...manyJobCases(server, sizes),
    ...largeInputCases(server, sizes),
    deletion(server, place, sizes),
  ];
}
