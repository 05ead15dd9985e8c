import { v7 as uuid } from "uuid";
import type { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { PERIOD_KEY } from "@/lib/core/periods/change-period";
import { readTagScope } from "@/lib/core/periods/tag-scope";
import { otherLeadExists } from "@/lib/features/handoffs/people";
import { signOffHandoff, signOffInput } from "@/lib/features/handoffs/review-handoff";
import { watcherHealth } from "@/lib/features/watcher/health";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { insertMissingRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { awaitsSignOff } from "@/lib/protocol/handoffs";
import type { ShiftReport } from "@/lib/protocol/shifts";
import { gatherShift, readWindow, shiftKey, shiftProblem, shiftWindow, withPresentHandoffs } from "./gather-shift";
import { signedReport } from "./read-shift";

export const shiftSignOffInput = shiftWindow.extend(signOffInput.shape);

async function refuseIfSigned(tx: Tx, key: ReturnType<typeof shiftKey>, ownId: string): Promise<void> {
  const other = await tx.signedShift.findFirst({ where: { ...key, id: { not: ownId } } });
  if (other) throw new Problem("conflict", shiftProblem("alreadySigned", { name: other.byName }));
}

/** One signature for the report and for each hand-off in it that waits for one. What was signed is kept as it was. */
export async function signOffShift(
  actor: Actor,
  input: z.infer<typeof shiftSignOffInput>,
  now: Date,
): Promise<ShiftReport> {
  requireRole(actor, "lead");
  // A signed report is kept as it is, so it must not lack the stops that are still to be found.
  if (watcherHealth(now).catchingUp) throw new Problem("conflict", shiftProblem("catchingUp"));
  const window = readWindow(input, now);
  const { note, tag } = input;
  const [id, key] = [uuid(), shiftKey(window, tag)];
  const scope = await readTagScope(tag, now);
  if (scope?.tag.jobs === 0) throw badInput(fieldError("tag", shiftProblem("noSuchTag", { tag: scope.tag.name })));
  // Before the transaction, because it is a long read. Only the hand-offs are changed by a signature.
  const gathered = await gatherShift(window, scope, now);
  return write(async (tx) => {
    // All at once and before reading, so that no hand-off changes between being read and being signed.
    const made = await tx.handoff.findMany({
      where: { createdAt: { gte: window.from, lt: window.to } },
      select: { period: PERIOD_KEY },
    });
    await lockJobs(
      tx,
      made.map(({ period }) => period.job.name),
    );
    await refuseIfSigned(tx, key, id);

    const report = await withPresentHandoffs(gathered, window, scope, now);
    if (report.handoffs.total > report.handoffs.items.length)
      throw badInput(fieldError("to", shiftProblem("tooManyHandoffs")));
    const waiting = report.handoffs.items.filter(awaitsSignOff);
    const own = waiting.find(({ from }) => from.id === actor.id);
    if (own && (await otherLeadExists(actor)))
      throw new Problem("forbidden", shiftProblem("ownHandoff", { job: own.job, period: own.period }));
    if (input.seen !== undefined && input.seen !== report.seen)
      throw new Problem("out_of_date", shiftProblem("changed"));

    const handoffs = [];
    for (const handoff of report.handoffs.items) {
      const signed =
        awaitsSignOff(handoff) && (await signOffHandoff(actor, handoff.id, { note, seen: handoff.seen }, now));
      handoffs.push({ ...handoff, ...signed });
    }
    const selfSigned = handoffs.some(({ review }) => review?.selfSigned && review.by.id === actor.id);
    const row = {
      id,
      ...key,
      byId: actor.id,
      byName: actor.name,
      signedAt: now,
      note: note ?? null,
      selfSigned,
      report: JSON.stringify({ ...report, handoffs: { ...report.handoffs, items: handoffs } } satisfies ShiftReport),
    };
    // With no hand-off there is no lock, and the unique index settles a race between two servers.
    await insertMissingRows(tx, "SignedShift", [row]);
    await refuseIfSigned(tx, key, id);
    const detail = { shiftId: id, windowFrom: report.from, windowTo: report.to, tag, note, selfSigned };
    await audit(tx, { actor, action: "shift.signed_off", at: now, detail });
    return signedReport(row);
  });
}
