import { z } from "zod";
import { jobName } from "@/lib/base/fields";
import { givingWay } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { findJob, jobsById } from "@/lib/core/jobs/load-jobs";
import { recordsByPeriod } from "@/lib/core/records/read-records";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { Report } from "@/lib/rules/decision/report";
import { CSV_HEADER, WRITE_LINE, type ExportLine } from "./export-format";
import { historyPages, type ListedPeriod } from "./history-pages";

export const recordExportQuery = z.object({ job: jobName.optional(), format: z.enum(["csv", "jsonl"]).default("csv") });

const PERIODS_AT_ONCE = 100;

async function linesOf(job: string, periods: ListedPeriod[]): Promise<ExportLine[]> {
  const records = await recordsByPeriod(periods.map(({ id }) => id));
  return periods.flatMap(({ id, name: period }) =>
    (records.get(id) ?? [])
      .filter(({ voidedAt }) => !voidedAt)
      .map(({ id: recordId, runId, receivedAt, report }) => ({
        ...{ job, period, runId, ...(JSON.parse(report) as Report) },
        recordId,
        receivedAt: receivedAt.toISOString(),
      })),
  );
}

async function* partsOfJob(
  { id, name, definition }: Job,
  writeLine: (line: ExportLine) => string,
): AsyncGenerator<string> {
  const { stages, silenceSeconds, maxDurationSeconds } = definition;
  let written = 0;
  for await (const periods of historyPages(id, PERIODS_AT_ONCE)) {
    yield await givingWay(async () => {
      const lines = await linesOf(name, periods);
      if (written === 0 && lines[0]) lines[0].jobRules = { stages, silenceSeconds, maxDurationSeconds };
      written += lines.length;
      return lines.map(writeLine).join("");
    });
  }
}

/** Every record that is not void, job by job and oldest first. `admitAgain` throws once the reader may no longer read. */
export async function exportRecords(
  actor: Actor,
  { job, format }: z.infer<typeof recordExportQuery>,
  now: Date,
  admitAgain: () => Promise<unknown>,
): Promise<AsyncIterable<string>> {
  requireRole(actor, "responder");
  const only = job ? await findJob(job) : undefined;
  const jobs = await read().job.findMany({ where: { id: only?.id }, select: { id: true }, orderBy: { id: "asc" } });
  await write((tx) => audit(tx, { actor, action: "record.exported", at: now, job: only?.name, detail: { format } }));

  async function* parts(): AsyncGenerator<string> {
    if (format === "csv") yield CSV_HEADER;
    for (const { id } of jobs) {
      // It may have been renamed or deleted since the export began.
      const current = (await jobsById([id])).get(id);
      for await (const part of current && current.backlog !== "delete" ? partsOfJob(current, WRITE_LINE[format]) : []) {
        await admitAgain();
        yield part;
      }
    }
  }
  return parts();
}
