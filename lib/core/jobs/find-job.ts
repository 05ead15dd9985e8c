import { Problem } from "@/lib/base/errors";
import { jobKey, storable } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import { jobFromRow, type Job } from "./job";

export async function findJob(name: string): Promise<Job> {
  const row = await read().job.findUnique({ where: { key: jobKey(storable(name)) } });
  if (!row) throw new Problem("not_found", `There is no job named "${name}".`);
  return jobFromRow(row);
}

export async function jobsById(ids: number[]): Promise<Map<number, Job>> {
  const rows = await findRows("Job", "id", ids);
  return new Map(rows.map((row) => [row.id, jobFromRow(row)]));
}
