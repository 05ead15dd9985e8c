import { Problem } from "@/lib/base/errors";
import type { Job } from "@/lib/core/jobs/job";
import type { Actor } from "@/lib/platform/access/actor";
import { query } from "@/lib/platform/database/sql";

export const NOTEPAD_HELD =
  "The job's notepad was restored from a backup. A person has to confirm its values on the job's Notepad tab.";

/** A restored notepad may lag behind the destination, so a job that trusted it would do its work again. */
export async function isNotepadHeld({ id }: Pick<Job, "id">): Promise<boolean> {
  return (await query(`SELECT 1 FROM "NotepadHold" WHERE "jobId" = ?`, id)).length > 0;
}

/** A job can use its notepad without taking a lease. People still reach it, to correct it. */
export async function requireUsableNotepad(actor: Actor, job: Pick<Job, "id">): Promise<void> {
  if (actor.kind === "job" && (await isNotepadHeld(job))) throw new Problem("gate_closed", NOTEPAD_HELD);
}

export async function jobsWithHeldNotepads(): Promise<string[]> {
  const jobs = await query<{ name: string }>(
    `SELECT "name" FROM "Job" JOIN "NotepadHold" ON "jobId" = "id" ORDER BY 1`,
  );
  return jobs.map(({ name }) => name);
}
