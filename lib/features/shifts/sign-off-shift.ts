import { v7 as uuid } from "uuid";
import type { z } from "zod";
import { Problem, badInput } from "@/lib/base/errors";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { PERIOD_KEY } from "@/lib/core/periods/change-period";
import { otherLeadExists } from "@/lib/features/handoffs/people";
import { signOffHandoff, signOffInput } from "@/lib/features/handoffs/review-handoff";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { insertMissingRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { awaitsSignOff } from "@/lib/protocol/handoffs";
import type { ShiftReport } from "@/lib/protocol/shifts";
import { gatherShift, readWindow, shiftWindow, type Window } from "./gather-shift";
import { signedReport } from "./read-shift";

export const shiftSignOffInput = shiftWindow.extend(signOffInput.shape);

async function refuseIfSigned(tx: Tx, { from, to }: Window, ownId: string): Promise<void> {
  const other = await tx.signedShift.findFirst({ where: { fromAt: from, toAt: to, id: { not: ownId } } });
  if (other) throw new Problem("conflict", `${other.byName} has already signed this shift off.`);
}

/** One signature for the report and for each hand-off in it that waits for one. What was signed is kept as it was. */
export async function signOffShift(
  actor: Actor,
  input: z.infer<typeof shiftSignOffInput>,
  now: Date,
): Promise<ShiftReport> {
  requireRole(actor, "lead");
  const window = readWindow(input, now);
  const { note } = input;
  const id = uuid();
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
    await refuseIfSigned(tx, window, id);

    const report = await gatherShift(window, now);
    if (report.handoffs.total > report.handoffs.items.length)
      throw badInput({
        path: "to",
        message: "This window has more hand-offs than a report shows. Choose a shorter one.",
      });
    const waiting = report.handoffs.items.filter(awaitsSignOff);
    const own = waiting.find(({ from }) => from.id === actor.id);
    if (own && (await otherLeadExists(actor))) {
      const which = `the hand-off of ${own.job} (${own.period})`;
      throw new Problem("forbidden", `You wrote ${which}, so another lead has to sign it off, or this report.`);
    }
    if (input.seen !== undefined && input.seen !== report.seen)
      throw new Problem("out_of_date", "This report has changed since you read it. Read it again.");

    const handoffs = [];
    for (const handoff of report.handoffs.items) {
      const signed =
        awaitsSignOff(handoff) && (await signOffHandoff(actor, handoff.id, { note, seen: handoff.seen }, now));
      handoffs.push({ ...handoff, ...signed });
    }
    const selfSigned = handoffs.some(({ review }) => review?.selfSigned && review.by.id === actor.id);
    const row = {
      id,
      fromAt: window.from,
      toAt: window.to,
      byId: actor.id,
      byName: actor.name,
      signedAt: now,
      note: note ?? null,
      selfSigned,
      report: JSON.stringify({ ...report, handoffs: { ...report.handoffs, items: handoffs } } satisfies ShiftReport),
    };
    // With no hand-off there is no lock, and the unique index settles a race between two servers.
    await insertMissingRows(tx, "SignedShift", [row]);
    await refuseIfSigned(tx, window, id);
    const detail = { shiftId: id, windowFrom: report.from, windowTo: report.to, note, selfSigned };
    await audit(tx, { actor, action: "shift.signed_off", at: now, detail });
    return signedReport(row);
  });
}
