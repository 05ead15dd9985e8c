import { setImmediate } from "node:timers/promises";
import { groupBy, mustGet } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import { lockOrCreateJobs, noteNameOnHost } from "@/lib/core/jobs/load-jobs";
import { takeReportedNotepad } from "@/lib/core/notepad/write-notepad";
import { loadInBrief, wantedFor } from "@/lib/core/periods/load-in-brief";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { changeRow, newPeriod, periodId, type Period } from "@/lib/core/periods/period";
import { recordHash } from "@/lib/core/periods/record-hash";
import { settle } from "@/lib/core/periods/settle";
import type { Tx } from "@/lib/platform/database/driver";
import { thoseStored } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { addToRun, seenKey, type Incoming } from "./add-to-run";
import { cleanReport, withMaskedNames } from "./clean-record";
import { followNamedPeriod } from "./move-run";
import { placeRecords, type Placement } from "./place-records";
import { MOST_WARNINGS, pastRetentionWarning, recordWarnings } from "./record-warnings";
import { storeRefusedStart } from "./refused-start";
import { isPastRetention } from "./tombstone";

export interface Submission {
  actor: Actor;
  records: RunRecord[];
  /** History, as from a file or a source's first sync: it is stored and judged, and pages nobody. */
  imported?: boolean;
  /** How long before its slot a run with no period can be heard of. The job's grace, unless given. */
  earlySeconds?: number;
}

export interface Receipt {
  accepted: number;
  duplicates: number;
  warnings: string[];
}

function warn(receipt: Receipt, warnings: Statement[]): void {
  for (const { text } of warnings) {
    if (receipt.warnings.length < MOST_WARNINGS && !receipt.warnings.includes(text)) receipt.warnings.push(text);
  }
}

/** Which of these contents have a row already in their run, with one index seek for each. */
async function storedBefore(
  periods: Map<string, Period>,
  items: (Incoming & Placement & { job: Job })[],
): Promise<Set<string>> {
  const wanted = items.flatMap(({ job, period, guessedBefore = period, runId, json }) =>
    [...new Set([period, guessedBefore])]
      .flatMap((name) => periods.get(periodId(job, name))?.runs ?? [])
      .filter((run) => run.runId === runId && !run.records)
      .map(({ id }) => ({ runRowId: id, hash: recordHash(json) })),
  );
  const rows = await thoseStored("Record", wanted);
  return new Set(rows.map((row) => seenKey(row.runRowId, row.hash)));
}

interface Sent {
  job: Job;
  record: RunRecord;
  submission: Submission;
  receipt: Receipt;
}

/** In a fixed number of statements. With `namedByCaller`, a record's name for its job need not be its host's. */
async function storeTogether(tx: Tx, sent: Sent[], now: Date, namedByCaller: boolean): Promise<void> {
  const unplaced = sent.map(
    ({ job, record: asSent, submission: { actor, imported = false, earlySeconds }, receipt }) => {
      const record = withMaskedNames(asSent);
      const report = cleanReport(record);
      return {
        job,
        record,
        runId: record.runId,
        report,
        json: JSON.stringify(report),
        actor,
        imported,
        earlySeconds,
        receipt,
      };
    },
  );
  const jobs = new Set(sent.map(({ job }) => job));
  const items = await placeRecords(tx, unplaced, now);
  const wanted = items.flatMap(({ job, period, guessedBefore, runId, report }) =>
    (guessedBefore ? [period, guessedBefore] : [period]).map((name) =>
      wantedFor(periodId(job, name), runId, report, now),
    ),
  );
  const periods = await loadInBrief(jobs, wanted, now);
  const seen = await storedBefore(periods, items);

  const periodNamed = async (job: Job, name: string): Promise<Period> => {
    const id = periodId(job, name);
    const period = periods.get(id) ?? (await loadPeriods([job], [id])).get(id) ?? newPeriod(job, name, now);
    periods.set(id, period);
    return period;
  };

  for (const item of items) {
    const { job, receipt } = item;
    const period = periods.get(periodId(job, item.period)) ?? newPeriod(job, item.period, now);
    periods.set(period.row.id, period);
    if (item.guessedBefore) followNamedPeriod(mustGet(periods, periodId(job, item.guessedBefore)), period, item, now);

    if (isPastRetention(period.runs.find(({ runId }) => runId === item.runId)?.fold, item.report, item.imported)) {
      receipt.duplicates += 1;
      warn(receipt, [pastRetentionWarning(item.runId)]);
      continue;
    }
    const { refusal, status } = item.report;
    const filed: [Period, Incoming][] =
      status === "refused" && refusal && refusal.dropped === undefined && !item.imported
        ? await storeRefusedStart(period, item, refusal, (name) => periodNamed(job, name), now)
        : [[period, item]];
    const added = filed.filter(([place, incoming]) => {
      const isNew = addToRun(place, incoming, seen, now);
      if (isNew) changeRow(place, { history: item.imported });
      return isNew;
    });
    // A caller that holds the job has named it itself, and a person is no host.
    if (added.length > 0 && !namedByCaller && !item.imported && item.actor.kind === "job")
      await noteNameOnHost(tx, job, item.record.job);
    if (added.length > 0 && item.record.notepad) await takeReportedNotepad(tx, job, item.actor, item.record, now);
    receipt[added.length > 0 ? "accepted" : "duplicates"] += 1;
    warn(receipt, recordWarnings(period, item.runId, item.report));
  }

  await settle(tx, [...periods.values()], now);
}

/** What so few records leave behind is collected while it is young, which costs a fraction of collecting it later. */
const RECORDS_AT_ONCE = 64;

/**
 * Stores any number of senders' records, and gives each sender its receipt. All that came for one job or chain is
 * judged together. `locked` is for a caller that holds all of their jobs already.
 */
export async function storeRecords(
  tx: Tx,
  submissions: Submission[],
  now: Date,
  locked?: Map<string, Job>,
): Promise<Receipt[]> {
  const names = submissions.flatMap(({ records }) => records.map((record) => record.job));
  const jobs = locked ?? (await lockOrCreateJobs(tx, names, now)).jobs;
  const receipts: Receipt[] = [];
  const sent = submissions.flatMap((submission) => {
    const receipt: Receipt = { accepted: 0, duplicates: 0, warnings: [] };
    receipts.push(receipt);
    return submission.records.map((record) => ({
      job: mustGet(jobs, jobKey(record.job)),
      record,
      submission,
      receipt,
    }));
  });
  const slice: Sent[] = [];
  for (const ofOne of groupBy(sent, ({ job }) => job.chain ?? job).values()) {
    if (slice.length >= RECORDS_AT_ONCE) {
      await storeTogether(tx, slice.splice(0), now, !!locked);
      // Pages and other reads need not wait for the commit.
      await setImmediate();
    }
    for (const one of ofOne) slice.push(one);
  }
  if (slice.length > 0) await storeTogether(tx, slice, now, !!locked);
  return receipts;
}
