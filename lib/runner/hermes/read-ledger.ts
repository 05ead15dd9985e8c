import { spawnSync } from "node:child_process";
import { uptime } from "node:os";
import { join } from "node:path";
import type { HermesAttempt } from "@/lib/protocol/hermes/sync-schema";
import { identify, processIsAlive } from "@/lib/runner/system/process-group";
import { readTables, requireColumns } from "./read-database";
import { isoOf, momentOf, safeText, textOf, type Fields, type Moment } from "./values";

/** Hermes allows its own two readings of a start to differ by this many hundredths of a second. */
const DRIFT = 200;
const CLOCK_SLACK_MS = 60_000;

function startByPs(pid: number): number {
  const { stdout } = spawnSync("ps", ["-o", "lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });
  return Date.parse(stdout ?? "");
}

/**
 * Whether the process that took an attempt at `tookAt` still lives. Its ID may be another's by now. On Linux, Hermes
 * notes the start in ticks since boot, and a service can get the same ID and much the same tick at every boot.
 */
function ownerLives(pid: number | null, startMark: number | null, tookAt: number): boolean {
  if (pid === null || pid <= 0 || !processIsAlive(pid)) return false;
  const ticks = identify(pid).startTime;
  if (ticks === null) return startByPs(pid) <= tookAt + CLOCK_SLACK_MS;
  const bootedAt = Date.now() - uptime() * 1000;
  if (startMark === null) return bootedAt + Number(ticks) * 10 <= tookAt + CLOCK_SLACK_MS;
  return Math.abs(Number(ticks) - startMark) <= DRIFT && bootedAt <= tookAt + CLOCK_SLACK_MS;
}

const STILL_ALIVE = "Owner process is still alive";

export interface LedgerRow {
  attempt: HermesAttempt;
  claimed: Moment;
  finished: Moment | null;
}

export interface Ledger {
  /** Oldest first. */
  rows: LedgerRow[];
  incidents: Fields[];
  faults: string[];
}

const integerOf = (value: unknown): number | null => (Number.isSafeInteger(value) ? (value as number) : null);

function readRow(row: Fields, timeZone: string): LedgerRow | null {
  const [id, jobId, status] = [row.id, row.job_id, row.status].map(textOf);
  const [started, finished] = [momentOf(row.started_at, timeZone), momentOf(row.finished_at, timeZone)];
  const claimed = momentOf(row.claimed_at, timeZone) ?? started;
  if (!id || !jobId || !status || !claimed) return null;

  const [pid, error] = [integerOf(row.pid), safeText(row.error)];
  const mayLive = status === "unknown" ? error?.startsWith(STILL_ALIVE) : !finished && !hasEnded(status);
  const attempt: HermesAttempt = {
    id,
    jobId,
    status,
    source: textOf(row.source),
    pid,
    alive: mayLive ? ownerLives(pid, integerOf(row.process_started_at), (started ?? claimed).at) : null,
    claimedAt: new Date(claimed.at).toISOString(),
    startedAt: isoOf(started),
    finishedAt: isoOf(finished),
    scheduledAt: isoOf(momentOf(row.scheduled_instant, timeZone)),
    error,
    deliveryOutcome: textOf(row.delivery_outcome),
    deliveryError: null,
    output: null,
  };
  return { attempt, claimed, finished };
}

/** Only these two write their own end. The end of an `unknown` one is the time at which Hermes noticed. */
export function hasEnded(status: string): boolean {
  return status === "completed" || status === "failed";
}

async function readOnce(file: string, timeZone: string): Promise<Ledger | null> {
  const { executions, cron_incidents } = await readTables(file, ["executions", "cron_incidents"]);
  if (!executions) return null;
  requireColumns(file, "executions", executions, ["id", "job_id", "status", "claimed_at"]);
  const rows = executions.rows.flatMap((row) => readRow(row, timeZone) ?? []);
  const unread = executions.rows.length - rows.length;
  return {
    rows: rows.sort((a, b) => a.claimed.at - b.claimed.at),
    incidents: cron_incidents?.rows ?? [],
    faults: unread > 0 ? [`${unread} of the rows in ${file} have no ID, job, status or time that can be read.`] : [],
  };
}

/** Null where there is none. */
export async function readLedger(home: string, timeZone: string): Promise<Ledger | null> {
  const file = join(home, "cron", "executions.db");
  const ledger = await readOnce(file, timeZone);
  // A process that has gone may have written its end just after the copy was made.
  return ledger?.rows.some(({ attempt }) => attempt.alive === false) ? readOnce(file, timeZone) : ledger;
}
