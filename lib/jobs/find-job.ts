import { read } from "@/lib/db/database";
import { findRows } from "@/lib/db/sql";
import { Problem } from "@/lib/errors";
import { jobKey, storable } from "@/lib/fields";
import { type Job, jobFromRow } from "./job";

export async function findJob(name: string): Promise<Job> {
  const row = await read().job.findUnique({ where: { key: jobKey(storable(name)) } });
  if (!row) throw new Problem("not_found", `There is no job named "${name}".`);
  return jobFromRow(row);
}

export async function jobsById(ids: number[]): Promise<Map<number, Job>> {
  const rows = await findRows("Job", "id", ids);
  return new Map(rows.map((row) => [row.id, jobFromRow(row)]));
}
