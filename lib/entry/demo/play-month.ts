import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { defineJob } from "@/lib/core/definitions/define-job";
import { orderResume } from "@/lib/core/orders/order-resume";
import { storeRecords } from "@/lib/core/records/store-records";
import { takeStop } from "@/lib/features/alerts/take-stop";
import { watchAlerts } from "@/lib/features/alerts/watch-alerts";
import { closePeriod } from "@/lib/features/decisions/close-period";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { examples } from "@/lib/i18n/en/examples";
import { write } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import type { Person } from "@/lib/protocol/access";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { previousSlot, slotsAfter } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import type { HostJob } from "@/lib/runner/config/load-config";
import { readDecision } from "@/lib/views/decision/read-decision";
import { HOST_NAME } from "./example-host";

// No job can really have run a month ago. So these runs are made up, and go through the server's own verbs at their times.

const MINUTE_MS = 60_000;
const DAYS = 30;
const MONTH_MS = DAYS * 24 * 60 * MINUTE_MS;
const ALERTS_AT_ONCE = 100;

const ON_CALL: Person = { kind: "person", id: "demo-on-call", name: "demo-on-call", role: "admin" };

const USUAL_MINUTES: Record<string, number> = { "db-backup": 20, "search-index": 48, "image-resize": 75 };
/** The share of nights on which a job stops. */
const STOPS: Record<string, number> = { "stock-report": 0.2, "partner-report": 0.12, "price-sync": 0.15 };

interface Night {
  job: HostJob;
  period: string;
  slot: number;
  /** Its time in the month, so that every demo has the same history. */
  day: number;
}

/** From 0 to 1, and the same for the same night and purpose. */
function chance({ job, day }: Night, purpose: string): number {
  return createHash("sha256").update(`${job.name} ${day} ${purpose}`).digest().readUInt16BE() / 0x10000;
}

function store(record: RunRecord, at: number): Promise<unknown> {
  const records = [{ ...record, host: HOST_NAME, lastSeenAt: new Date(at).toISOString() }];
  return write((tx) => storeRecords(tx, [{ actor: ON_CALL, records }], new Date(at)));
}

function success(night: Night, start: number, more: Partial<RunRecord> = {}): Promise<unknown> {
  const { job, period } = night;
  const minutes = (USUAL_MINUTES[job.name] ?? 2 + (job.name.length % 7)) * (0.85 + 0.3 * chance(night, "duration"));
  const rows = Math.round(job.name.length * 300 * (0.8 + 0.4 * chance(night, "rows")));
  const record: RunRecord = {
    job: job.name,
    period,
    runId: `run-${start}`,
    status: "succeeded",
    startedAt: new Date(start).toISOString(),
    input: { rows },
    artifact: { bytes: rows * 240, check: "passed" },
    costUsd: job.name === "image-resize" ? Math.round(rows / 10) / 100 : undefined,
    external: job.stages.some(({ kind }) => kind === "external") ? "confirmed" : undefined,
    ...more,
  };
  return store(record, start + minutes * MINUTE_MS);
}

/** The run fails. Later a person takes the stop, and either skips it or answers its checklist and resumes it. */
async function stopAndRecover(night: Night): Promise<void> {
  const { job, period, slot } = night;
  const key = { job: job.name, period };
  const stage = job.stages.find(({ kind }) => kind === "save" && chance(night, "stage") < 0.35) ?? job.stages[0];
  const reason = stage?.kind === "input" ? examples.shopWasDown : examples.shopDiskFull;
  const lastStage = job.stages[job.stages.findIndex((each) => each === stage) - 1]?.name;
  const failure = { status: "failed", exitCode: 1, lastStage, failedStage: stage?.name, reason } as const;
  await store({ ...key, runId: `run-${slot}`, startedAt: new Date(slot).toISOString(), ...failure }, slot + MINUTE_MS);

  const taken = slot + (3 + 40 * chance(night, "taken")) * MINUTE_MS;
  await takeStop(ON_CALL, key, new Date(taken));
  const decided = new Date(taken + (5 + 50 * chance(night, "decided")) * MINUTE_MS);
  for (;;) {
    const { version, checklist, gate } = await readDecision(ON_CALL, key, decided);
    const seen = { ...key, version };
    if (stage?.kind === "input" && chance(night, "skipped") < 0.2)
      return closePeriod(ON_CALL, { ...seen, as: "skipped", reason: examples.shopWasClosed }, decided);
    const item = checklist.find(({ answer }) => answer === null)?.item;
    if (item) {
      await giveAnswer(ON_CALL, { ...seen, item, answer: item.startsWith("done:") ? "no" : "yes" }, decided);
      continue;
    }
    const request = { ...seen, fromStage: gate.fromStage ?? "", reason: examples.shopIsBack };
    const { orderId } = await orderResume(ON_CALL, request, decided);
    const start = decided.getTime() + MINUTE_MS;
    const run = { runId: `run-${start}`, orderId };
    await store({ ...key, ...run, status: "running" }, start);
    return void (await success(night, start, run));
  }
}

/** Up to the job's `since`, and short of its latest scheduled time unless `throughTonight`. */
function nightsOf(job: HostJob, throughTonight: boolean, now: number): Night[] {
  const { schedule = null, period: rule = { unit: "slot", offset: 0 }, since = "" } = job.definition;
  if (!isCron(schedule) || rule.unit !== "day") return [];
  const tonight = previousSlot(schedule, now) ?? now;
  const until = throughTonight ? now : Math.min(Date.parse(since), tonight) - 1;
  return slotsAfter(schedule, now - MONTH_MS, DAYS, until).map((slot, day) => ({
    job,
    period: periodOfSlot(schedule, rule, slot),
    slot,
    day,
  }));
}

async function playNights(job: HostJob, nights: Night[], began: Date): Promise<void> {
  const last = nights.at(-1);
  if (!last) return;
  // With no host to wait for and no other job to follow, each job's month can be played by itself.
  const alone = { ...job.definition, needs: [], resume: { via: "manual" } };
  await defineJob(ON_CALL, job.name, { ...alone, since: began.toISOString() }, began);
  for (const night of nights) {
    const stops = night !== last && chance(night, "stops") < (STOPS[job.name] ?? 0.02);
    await (stops ? stopAndRecover(night) : success(night, night.slot + 1000));
    if (stops) await watchAlerts(new Date(night.slot + 6 * 60 * MINUTE_MS), ALERTS_AT_ONCE);
  }
  await defineJob(ON_CALL, job.name, alone, new Date(last.slot + 120 * MINUTE_MS));
}

/** Fills the database, before the server opens it, with the month that led up to tonight. */
export async function playMonth(dataDir: string, jobs: HostJob[], ranTonight: string[], now: number): Promise<void> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  await openDatabase({ dataDir, databaseUrl: undefined });
  try {
    // One commit for each job, because a thousand would each wait for the disk.
    for (const job of jobs)
      await write(() => playNights(job, nightsOf(job, ranTonight.includes(job.name), now), new Date(now - MONTH_MS)));
  } finally {
    await closeDatabase();
  }
}
