import { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { jobName } from "@/lib/base/fields";
import { givingWay } from "@/lib/connectors/sheet/pacing";
import type { Job } from "@/lib/core/jobs/job";
import { findJob, jobsById } from "@/lib/core/jobs/load-jobs";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Report } from "@/lib/rules/decision/report";
import { CSV_HEADER, WRITE_LINE, type ExportLine } from "./export-format";

export const recordExportQuery = z.object({ job: jobName.optional(), format: z.enum(["csv", "jsonl"]).default("csv") });

const PERIODS_AT_ONCE = 100;

interface Stored {
  id: string;
  period: string;
  runId: string;
  receivedAt: Date;
  report: string;
}

/** In one statement, so that no period is caught between two of its records. */
async function linesOf(job: string, periodIds: string[]): Promise<ExportLine[]> {
  const rows = await query<Stored>(
    `SELECT c."id", p."name" AS "period", r."runId", c."receivedAt", c."report"
     FROM "Period" p JOIN "Run" r ON r."periodId" = p."id" JOIN "Record" c ON c."runRowId" = r."id"
     WHERE p."id" IN (${placesFor(periodIds)}) AND c."voidedAt" IS NULL
     ORDER BY p."sortAt", p."id", r."id", c."sequence"`,
    ...periodIds,
  );
  return rows.map(({ id, period, runId, receivedAt, report }) => ({
    ...{ job, period, runId, ...(JSON.parse(report) as Report) },
    recordId: id,
    receivedAt: receivedAt.toISOString(),
  }));
}

async function* partsOfJob(
  { id, name, definition }: Job,
  writeLine: (line: ExportLine) => string,
): AsyncGenerator<string> {
  const { stages, silenceSeconds, maxDurationSeconds } = definition;
  const periods = await read().period.findMany({
    where: { jobId: id },
    select: { id: true },
    orderBy: { sortAt: "asc" },
  });
  const periodIds = periods.map((period) => period.id);
  let written = 0;
  for (const ids of chunks(periodIds, PERIODS_AT_ONCE)) {
    yield await givingWay(async () => {
      const lines = await linesOf(name, ids);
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
      for await (const part of current ? partsOfJob(current, WRITE_LINE[format]) : []) {
        await admitAgain();
        yield part;
      }
    }
  }
  return parts();
}
