import { Problem } from "@/lib/base/errors";
import type { Job } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { jobError } from "@/lib/i18n/en/job-errors";
import { startError } from "@/lib/i18n/en/start-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";

/** A restored notepad may lag behind the destination, so a job that trusted it would do its work again. */
export async function isNotepadHeld({ id }: Pick<Job, "id">): Promise<boolean> {
  return (await read().notepadHold.count({ where: { jobId: id } })) > 0;
}

/** A job can use its notepad without taking a lease. People still reach it, to correct it. */
export async function requireUsableNotepad(actor: Actor, job: Pick<Job, "id">): Promise<void> {
  if (actor.kind === "job" && (await isNotepadHeld(job)))
    throw new Problem("gate_closed", startError("notepad_restored"));
}

export async function jobsWithHeldNotepads(): Promise<string[]> {
  const jobs = await query<{ name: string }>(
    `SELECT "name" FROM "Job" WHERE "id" IN (SELECT "jobId" FROM "NotepadHold") ORDER BY 1`,
  );
  return jobs.map(({ name }) => name);
}

/** A person's word that a restored notepad agrees with the destination. It lets the job start again. */
export async function confirmNotepad(actor: Actor, name: string, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    const hold = await tx.notepadHold.findUnique({ where: { jobId: job.id } });
    if (!hold) throw new Problem("conflict", jobError("notepadNotHeld"));
    await tx.notepadHold.delete({ where: { jobId: job.id } });
    const detail = { backupAt: hold.backupAt.toISOString() };
    await audit(tx, { actor, action: "notepad.confirmed", at: now, job: job.name, detail });
  });
}
