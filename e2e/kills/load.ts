import { randomUUID } from "node:crypto";
import type { CallOptions, ServerApi } from "../support/api";

const ANSWERS = { not_running: "yes", "done:save": "yes", "done:notify": "no", resend_allowed: "yes" };
const jobsOf = (kind: string) => [0, 1, 2, 3].map((number) => `${kind} ${number}`);
/** Apart, because a success could close the stops that are being resumed. */
const JOBS = { failing: jobsOf("failing"), healthy: jobsOf("healthy"), pinged: jobsOf("pinged") };

/** Defines the load's jobs. Gives the path of each pinged one's address. */
export async function defineJobs(server: ServerApi): Promise<Map<string, string>> {
  for (const job of Object.values(JOBS).flat())
    await server.ok("PUT", `/jobs/${job}`, { body: { resume: { via: "agent" }, overlap: "allow" } });
  const paths = new Map<string, string>();
  for (const job of JOBS.pinged)
    paths.set(job, new URL((await server.ok("POST", `/jobs/${job}/ping-addresses`, { body: {} })).byUuid).pathname);
  return paths;
}

export interface SentRecord {
  runId: string;
  status: string;
  as: "record" | "lease" | "ping";
  /** Without it, the record may or may not have been stored. */
  acknowledged?: boolean;
}

/** What was sent about one period. Of its answers and its order, only what the server has acknowledged. */
export interface SentPeriod {
  key: { job: string; period: string };
  records: SentRecord[];
  answers: string[];
  orderId?: string;
  claimed?: boolean;
}

export interface Batch {
  body: object[];
  records: SentRecord[];
}

export interface Sender {
  /** Both throw unless the server acknowledges. */
  call(method: string, path: string, options: CallOptions): Promise<any>;
  ping(job: string, rest: string): Promise<unknown>;
  /** A new period of one of these jobs, which the test will look for. */
  begin(jobs: string[]): SentPeriod;
  pick(below: number): number;
  /** Batches that were not acknowledged. They are sent again, as a runner's journal is. */
  backlog: Batch[];
}

function add(period: SentPeriod, record: SentRecord): SentRecord {
  period.records.push(record);
  return record;
}

async function acknowledge<Answer>(record: SentRecord, sending: Promise<Answer>): Promise<Answer> {
  const answer = await sending;
  record.acknowledged = true;
  return answer;
}

export async function deliver({ call, backlog }: Pick<Sender, "call" | "backlog">, batch: Batch) {
  await call("POST", "/records", { body: batch.body }).catch((error: unknown) => {
    backlog.push(batch);
    throw error;
  });
  for (const record of batch.records) record.acknowledged = true;
}

type Entry = [SentPeriod, { runId: string; status: string; lastSeenAt?: string }];

function batchOf(sent: Entry[]): Batch {
  return {
    body: sent.map(([{ key }, fields]) => ({ ...key, ...fields })),
    records: sent.map(([period, { runId, status }]) => add(period, { runId, status, as: "record" })),
  };
}

function failedRuns({ begin, pick }: Sender): Batch {
  const period = begin(JOBS.failing);
  const count = pick(2) ? 1 : 2 + pick(8);
  return batchOf(Array.from({ length: count }, (_, at) => [period, { runId: `run ${at}`, status: "failed" }]));
}

function wholeRuns({ begin, pick }: Sender): Batch {
  const periods = Array.from({ length: 2 + pick(8) }, () => begin(JOBS.healthy));
  const lastSeenAt = new Date().toISOString();
  return batchOf(
    periods.flatMap((period) =>
      ["running", "succeeded"].map((status): Entry => [period, { runId: period.key.period, status, lastSeenAt }]),
    ),
  );
}

const sendFailures = (sender: Sender) => deliver(sender, sender.backlog.shift() ?? failedRuns(sender));
const sendBatch = (sender: Sender) => deliver(sender, sender.backlog.shift() ?? wholeRuns(sender));

async function runUnderLease(sender: Sender) {
  const period = sender.begin(JOBS.healthy);
  const runId = period.key.period;
  const lease = await acknowledge(
    add(period, { runId, status: "running", as: "lease" }),
    sender.call("POST", "/leases", { body: { ...period.key, runId } }),
  );
  if (!lease.granted) throw new Error(`A free period's start was refused: ${JSON.stringify(lease.refusal)}`);
  await deliver(sender, batchOf([[period, { runId, status: "succeeded" }]]));
}

/** A ping is never sent again, because each one counts. So only the server could store one twice. */
async function pingRun({ begin, ping }: Sender) {
  const period = begin(JOBS.pinged);
  const runId = randomUUID();
  for (const [signal, status] of Object.entries({ "/start": "running", "/0": "succeeded" }))
    await acknowledge(
      add(period, { runId, status, as: "ping" }),
      ping(period.key.job, `${signal}?rid=${runId}&period=${period.key.period}`),
    );
}

async function resumeStop({ call, begin }: Sender) {
  const period = begin(JOBS.failing);
  const { key } = period;
  const artifact = { location: "report.csv", check: "passed" };
  const stopped = { runId: "a", status: "failed", lastStage: "save", artifact, external: "unknown" };
  await acknowledge(
    add(period, { runId: "a", status: "failed", as: "record" }),
    call("POST", "/records", { body: { ...key, ...stopped } }),
  );
  const { version } = await call("GET", "/decision", { query: key });
  for (const [item, answer] of Object.entries(ANSWERS)) {
    await call("POST", "/answers", { body: { ...key, version, item, answer } });
    period.answers.push(`${item}=${answer}`);
  }
  const resume = { ...key, version, fromStage: "notify", reason: "kill test" };
  period.orderId = (await call("POST", "/resumes", { body: resume })).orderId;
  await call("POST", `/orders/${period.orderId}/claim`, { body: { agent: "host" } });
  period.claimed = true;
}

/** Each server gets them all. Pings come in twos, so that they share commits. */
export const SENDERS = {
  people: [resumeStop, resumeStop],
  hosts: [sendFailures, sendBatch, runUnderLease, pingRun, pingRun],
};
