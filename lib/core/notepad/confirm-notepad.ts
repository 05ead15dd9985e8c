import { Problem } from "@/lib/base/errors";
import { lockJob } from "@/lib/core/jobs/lock-jobs";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";

/** A person's word that a restored notepad agrees with the destination. It lets the job start again. */
export async function confirmNotepad(actor: Actor, name: string, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    const hold = await tx.notepadHold.findUnique({ where: { jobId: job.id } });
    if (!hold) throw new Problem("conflict", "This job's notepad is not waiting to be confirmed.");
    await tx.notepadHold.delete({ where: { jobId: job.id } });
    const detail = { backupAt: hold.backupAt.toISOString() };
    await audit(tx, { actor, action: "notepad.confirmed", at: now, job: job.name, detail });
  });
}
