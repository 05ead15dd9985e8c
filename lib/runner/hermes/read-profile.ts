import { join } from "node:path";
import { groupBy } from "@/lib/base/collections";
import {
  MOST_INCIDENTS,
  MOST_NOTEPAD_KEYS,
  type NotepadEntry,
  type HermesAttempt,
  type HermesJob,
  type Incident,
} from "@/lib/protocol/hermes/sync-schema";
import { formatOffset } from "@/lib/rules/schedule/wall-clock";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { readIfThere } from "@/lib/runner/system/files";
import { fitsZone, zonesOf, type Profile } from "./find-profiles";
import { findReruns } from "./find-reruns";
import { readTables, requireColumns } from "./read-database";
import { readDeliveries } from "./read-deliveries";
import { jobsFile, readJobs, type ListedJob } from "./read-jobs";
import { readLedger, type LedgerRow } from "./read-ledger";
import { matchOutputs, listOutputs, nameInOutput, outputFolder } from "./read-output";
import { isoOf, momentOf, safeText, textOf, type Fields } from "./values";

const STALE_MS = 200_000;

function readBeat(home: string, name: string): number | null {
  const seconds = Number.parseFloat(readIfThere(join(home, "cron", name)) ?? "");
  return seconds > 0 && seconds < 1e11 ? seconds * 1000 : null;
}

/** Why Hermes is starting no jobs, if it is not. */
function tickerFault(home: string, now: number): string | null {
  const beat = readBeat(home, "ticker_heartbeat");
  const success = readBeat(home, "ticker_last_success");
  const when = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
  if (beat === null)
    return "Hermes' ticker has left no heartbeat, so it may be starting no jobs. Is its gateway running?";
  if (now - beat > STALE_MS) return `Hermes' ticker has stopped: its last heartbeat was at ${when(beat)}.`;
  if (success !== null && beat - success > STALE_MS)
    return `Hermes' ticker runs, but every tick since ${when(success)} has failed.`;
  return null;
}

export interface ProfileReading {
  timeZone: string;
  readAt: string;
  jobs: HermesJob[];
  /** Oldest first. An output is read only when its attempt is to be sent. */
  attempts: { attempt: HermesAttempt; outputFile: string | null }[];
  faults: string[];
  warnings: string[];
}

async function readNotepads(home: string): Promise<Fields[]> {
  const file = join(home, "cron", "notepad.db");
  const { cron_notepad } = await readTables(file, ["cron_notepad"]);
  if (cron_notepad) requireColumns(file, "cron_notepad", cron_notepad, ["job_id", "key", "value"]);
  return cron_notepad?.rows ?? [];
}

function notepadOf(rows: Fields[], timeZone: string): NotepadEntry[] {
  return rows
    .map((row) => {
      const key = String(row.key);
      // With its key, because that is how a secret is recognised.
      const line = safeText(`${key}=${String(row.value ?? "")}`) ?? "";
      const value = line.startsWith(`${key}=`) ? line.slice(key.length + 1) : (safeText(row.value) ?? "");
      return { key, value, updatedAt: isoOf(momentOf(row.updated_at, timeZone)) };
    })
    .sort((a, b) => (b.updatedAt ?? "").localeCompare(a.updatedAt ?? "") || (a.key < b.key ? -1 : 1))
    .slice(0, MOST_NOTEPAD_KEYS);
}

function incidentsOf(rows: Fields[], timeZone: string): Incident[] {
  return rows
    .map((row) => ({
      id: textOf(row.id) ?? "",
      state: textOf(row.state) ?? "",
      error: safeText(row.error, 1000) ?? "",
      firstSeenAt: isoOf(momentOf(row.first_seen_at, timeZone)),
      lastSeenAt: isoOf(momentOf(row.last_seen_at, timeZone)),
    }))
    .sort((a, b) => (b.lastSeenAt ?? "").localeCompare(a.lastSeenAt ?? ""))
    .slice(0, MOST_INCIDENTS);
}

function unlistedJob(home: string, id: string, outputs: string[]): ListedJob["job"] {
  const latest = outputs.sort().at(-1);
  const name = (latest && nameInOutput(home, `${outputFolder(id)}/${latest}`)) || id;
  return { id, name, listed: false, schedule: null, paused: false, pausedReason: null, deliver: null, nextRunAt: null };
}

/** Hermes may have its zone from a file that is not read here. Its own times show that. */
function zoneWarnings(latest: LedgerRow | undefined, timeZone: string): string[] {
  if (!latest || fitsZone(latest.claimed, timeZone)) return [];
  return [
    `Schedules are read in ${timeZone}, but Hermes' latest attempt is dated ${formatOffset(latest.claimed.offset)}. If it runs in another zone, name that as timezone in its config.yaml.`,
  ];
}

/** Null for a profile that has no jobs and no attempts. It throws where what is there cannot say what has run. */
export async function readProfile(profile: Profile, env: Environment): Promise<ProfileReading | null> {
  const { home } = profile;
  const now = Date.now();
  const zones = zonesOf(profile, env);
  // The ledger first: by the time that an attempt has ended there, its output and its delivery's error are on disk.
  const { rows = [], incidents = [], faults = [] } = (await readLedger(home, zones[0])) ?? {};
  const latest = rows.at(-1);
  const timeZone = zones.find((zone) => latest && fitsZone(latest.claimed, zone)) ?? zones[0];
  const listed = readJobs(home, timeZone);
  if (rows.length === 0 && faults.length > 0) throw new Error(faults.join(" "));
  if (rows.length === 0 && !listed?.length) return null;
  if (!listed) throw new Error(`${jobsFile(home)} is missing, although the ledger beside it has attempts.`);
  if (rows.length === 0 && listed.some(({ lastRunAt }) => lastRunAt !== null)) {
    throw new Error(
      `Jobs have run in ${home}, but cron/executions.db holds no ledger of them. Hermes keeps one from version 0.19.0 on.`,
    );
  }
  const notepads = await readNotepads(home).catch((error: unknown) => void faults.push(causeOf(error)));

  const rowsOf = groupBy(rows, ({ attempt }) => attempt.jobId);
  const outputFiles = new Map<string, string>();
  const jobs = [...new Set([...listed.map(({ job }) => job.id), ...rowsOf.keys()])].map((id): HermesJob => {
    const own = rowsOf.get(id) ?? [];
    const mine = (row: Fields): boolean => textOf(row.job_id) === id;
    const entry = listed.find(({ job }) => job.id === id);
    const outputs = listOutputs(home, id);
    readDeliveries(home, entry, own);
    for (const [attempt, name] of matchOutputs(own, outputs, timeZone))
      outputFiles.set(attempt, `${outputFolder(id)}/${name}`);
    return {
      ...(entry?.job ?? unlistedJob(home, id, outputs)),
      pendingRetry: entry && findReruns(entry, own, timeZone, now),
      notepad: notepads ? notepadOf(notepads.filter(mine), timeZone) : null,
      incidents: incidentsOf(incidents.filter(mine), timeZone),
      findings: null,
    };
  });

  const ticker = jobs.some((job) => job.schedule && !job.paused) && tickerFault(home, now);
  return {
    timeZone,
    readAt: new Date(now).toISOString(),
    jobs,
    attempts: rows.map(({ attempt }) => ({ attempt, outputFile: outputFiles.get(attempt.id) ?? null })),
    faults: ticker ? [ticker, ...faults] : faults,
    warnings: zoneWarnings(latest, timeZone),
  };
}
