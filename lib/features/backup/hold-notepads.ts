import type { Connection } from "@/lib/platform/database/backup/connection";
import { insertNamedRows, readNamedRows } from "@/lib/platform/database/backup/named-rows";

/** The keys of the jobs that have a notepad. */
export async function jobsWithNotepads({ tables }: Connection): Promise<Set<unknown>> {
  return new Set((await readNamedRows(tables, "Job", ({ notepad }) => !!notepad)).map(({ key }) => key));
}

/**
 * Holds each job that has a notepad in the backup, or had one in the database that was replaced. A source's job is left
 * out: its notepad is only a copy, which is read again. Gives the number of jobs.
 */
export async function holdNotepads(connection: Connection, hadOne: Set<unknown>, backupAt: number): Promise<number> {
  const { tables } = connection;
  const jobs = await readNamedRows(tables, "Job", (job) => !job.sourceId && (!!job.notepad || hadOne.has(job.key)));
  const holds = new Map(jobs.map(({ id }) => [id, { jobId: id, backupAt }]));
  for (const { jobId } of await readNamedRows(tables, "NotepadHold")) holds.delete(jobId);
  await insertNamedRows(tables, "NotepadHold", [...holds.values()]);
  return jobs.length;
}
