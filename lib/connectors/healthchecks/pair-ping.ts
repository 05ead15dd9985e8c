import { randomUUID } from "node:crypto";
import { storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { asNotes, asReason } from "@/lib/base/statement";
import {
  MOST_OPEN,
  SLACK_SECONDS,
  candidates,
  isAlive,
  justEnded,
  repeatsLast,
  slotAt,
  type HeardStages,
  type OpenRun,
  type Pinged,
} from "@/lib/core/records/ping-pairing";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { isCron } from "@/lib/rules/schedule/types";
import { branchReport, isOfEndedRun } from "./branch-pings";
import { pingReport, type PingReport } from "./ping-report";
import type { Ping } from "./read-ping";

type PingRecord = Omit<RunRecord, "job">;

const HELD_LOG_LENGTH = 10_000;
const MOST_RIVALS = 20;
const GUESSED = sourceSays("endGuessed");

const iso = (time: number): string => new Date(time).toISOString();

/** Without a cron schedule it names the period too, so it has to mean something to a person. */
const newRunId = (now: number): string => `${iso(now).slice(0, 19)}Z-${randomUUID().slice(0, 8)}`;

interface NewRun {
  record: PingRecord;
  slot: number | null;
  orderId: string | undefined;
  stages: HeardStages | undefined;
  period: string | undefined;
}

function reusedBy({ order }: Pinged, orderId: string | undefined): HeardStages {
  return Object.fromEntries((order?.id === orderId ? (order?.reused ?? []) : []).map((name) => [name, "reused"]));
}

function withNews(
  { job }: Pinged,
  heard: HeardStages | undefined,
  { stageStates }: PingReport,
): HeardStages | undefined {
  return isLine(job.stages) ? undefined : { ...heard, ...stageStates };
}

/** A run that is only guessed to be the resume gets the order's period, but not its ID: that would pass for proof. */
function newRun(pinged: Pinged, ping: Ping, report: PingReport, earlySeconds: number, now: number): NewRun {
  const { job, pairing, order } = pinged;
  // A resume does not stand for the slot in which it happens to run.
  const slot = ping.orderId ? null : slotAt(job, now, earlySeconds);
  // The run that the schedule expects is not the resume of an earlier period. A slot's second run is.
  const expected = isCron(job.schedule) && ![pairing.last, ...pairing.open].some((run) => run?.slot === slot);
  // An end with a rid can be late news of any old run.
  const mayResume = !expected && !ping.period && !ping.orderId && (report.status === "running" || !ping.rid);
  const guessed = mayResume ? order : undefined;
  const log = [pairing.heldLog, report.log].filter(Boolean).join("\n") || undefined;
  delete pairing.heldLog;
  const orderId = ping.orderId ?? guessed?.id;
  const stages = withNews(pinged, reusedBy(pinged, orderId), report);
  if (orderId === order?.id) delete pinged.order;
  const record = { runId: ping.rid ?? newRunId(now), period: ping.period ?? guessed?.period, ...report, log };
  return { record, slot, orderId, stages, period: ping.period };
}

function begin(pinged: Pinged, ping: Ping, report: PingReport, now: number): PingRecord[] {
  const { job, pairing } = pinged;
  const { record, ...run } = newRun(pinged, ping, report, job.graceSeconds, now);
  // A silent run with no rid can get no end from here on.
  const kept = pairing.open.filter((run) => run.named || isAlive(job, run, now));
  pairing.open = [...kept, { runId: record.runId, named: !!ping.rid, beganAt: now, heardAt: now, ...run }].slice(
    -MOST_OPEN,
  );
  return [{ ...record, startedAt: iso(now) }];
}

/**
 * As in Healthchecks, an end goes to the latest start. Where `others` could have sent it too, that is harmless only
 * while all end alike: once their ends differ, none of them passes for a success.
 */
function endOpenRun(pinged: Pinged, run: OpenRun, others: OpenRun[], report: PingReport, now: number): PingRecord[] {
  const { pairing } = pinged;
  const { runId, slot, orderId, period, rivals = [] } = run;
  const failed = report.status !== "succeeded";
  const guessed = others.length + rivals.length > 0;
  const doubted = { status: "unknown", ...asReason(sourceSays("endsMixed")) } as const;
  const records: PingRecord[] = [
    {
      runId,
      ...report,
      ...(guessed && asNotes([GUESSED])),
      ...(!failed &&
        rivals.some((rival) => rival.failed) && { ...doubted, lastStage: undefined, stageStates: undefined }),
    },
  ];
  for (const rival of failed ? rivals : []) if (!rival.failed) records.push({ runId: rival.runId, ...doubted });
  for (const other of others) {
    // Dated back, because it is no sign of that run's life.
    if (!other.rivals) records.push({ runId: other.runId, lastSeenAt: iso(other.heardAt), ...asNotes([GUESSED]) });
    other.rivals = [...(other.rivals ?? []), { runId, failed }]
      .sort((a, b) => Number(b.failed) - Number(a.failed))
      .slice(0, MOST_RIVALS);
  }
  pairing.open = pairing.open.filter((other) => other !== run);
  const stages = withNews(pinged, run.stages, report);
  pairing.last = { runId, at: now, slot, orderId, stages, period, failed, times: 1, ...(guessed && { guessed }) };
  return records;
}

function endAlone(pinged: Pinged, ping: Ping, report: PingReport, now: number): PingRecord[] {
  const { job, pairing } = pinged;
  const { last } = pairing;
  const failed = report.status !== "succeeded";
  const repeated = ping.rid
    ? last?.runId === ping.rid && last.failed === failed
    : ping.orderId
      ? last?.orderId === ping.orderId && last.failed === failed
      : last && !pinged.order && !ping.period && repeatsLast(job, last, failed, now);
  if (last && repeated) {
    last.times += 1;
    const notes = asNotes([...(last.guessed ? [GUESSED] : []), sourceSays("endRepeated", { count: last.times })]);
    // Saying it again cannot lift the doubt about whose end it was.
    return [
      { runId: last.runId, ...(last.guessed ? { log: report.log } : { ...report, stageStates: undefined }), ...notes },
    ];
  }
  const { record, ...run } = newRun(pinged, ping, report, SLACK_SECONDS, now);
  pairing.last = { runId: record.runId, at: now, ...run, failed, times: 1 };
  return [record];
}

/** A log line starts no run and ends none. */
function logAlone({ job, pairing }: Pinged, { rid, log }: Ping, now: number): PingRecord[] {
  const { last } = pairing;
  if (!log) return [];
  if (last && (rid ? rid === last.runId : justEnded(job, last, now)))
    return [{ runId: last.runId, lastSeenAt: iso(last.at), log }];
  pairing.heldLog = storable([pairing.heldLog, maskSecrets(log)].filter(Boolean).join("\n").slice(-HELD_LOG_LENGTH));
  return [];
}

function possibleRuns({ job, pairing }: Pinged, { rid, orderId }: Ping, now: number): OpenRun[] {
  if (rid) return pairing.open.filter(({ runId }) => runId === rid);
  return orderId ? pairing.open.filter((run) => run.orderId === orderId) : candidates(job, pairing, now);
}

/** Finds the run that a ping is about, and gives the records that it amounts to. */
export function pairPing(pinged: Pinged, ping: Ping, now: number): PingRecord[] {
  const { stages } = pinged.job;
  const { last } = pinged.pairing;
  const possible = possibleRuns(pinged, ping, now);
  const run = possible.at(-1);
  const { step, report } = isLine(stages)
    ? pingReport(ping, stages)
    : branchReport(ping, stages, run?.stages ?? reusedBy(pinged, ping.orderId));

  if (last && !run && isOfEndedRun(pinged, ping, report, now)) {
    if (!ping.stage) return [{ runId: last.runId, log: report.log }];
    last.stages = withNews(pinged, last.stages, report);
    return [{ runId: last.runId, stageStates: report.stageStates, log: report.log }];
  }
  if (step === "end")
    return run ? endOpenRun(pinged, run, possible.slice(0, -1), report, now) : endAlone(pinged, ping, report, now);
  if (!run) return step === "log" ? logAlone(pinged, ping, now) : begin(pinged, ping, report, now);
  const resumes = ping.signal === "start" && !!pinged.order && !ping.orderId;
  if (!ping.rid && (step === "start" || resumes)) return begin(pinged, ping, report, now);
  run.heardAt = now;
  run.stages = withNews(pinged, run.stages, report);
  return [{ runId: run.runId, ...report }];
}
