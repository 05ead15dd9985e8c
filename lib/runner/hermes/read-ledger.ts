import { join } from "node:path";
import type { HermesAttempt } from "@/lib/protocol/hermes/views";
import { ownerLives } from "./owner-process";
import { readTables, requireColumns } from "./read-database";
import { isoOf, momentOf, safeText, textOf, type Fields, type Moment } from "./values";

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
