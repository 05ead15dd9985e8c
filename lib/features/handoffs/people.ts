import { setOwner } from "@/lib/core/periods/add-act";
import type { LockedPeriod } from "@/lib/core/periods/change-period";
import { responders } from "@/lib/platform/access/users";
import type { Actor } from "@/lib/protocol/access";

export const CAN_ACT = { removedAt: null, role: { not: "viewer" } };

/** Gives the stop of a hand-off that ends to the person with the ID `next`, unless a third has taken it since. */
export async function passStopOn(
  { tx, period }: LockedPeriod,
  recipient: string,
  next: string | null,
  now: Date,
): Promise<void> {
  const { ownerId } = period.row;
  if (ownerId !== null && (ownerId !== recipient || ownerId === next)) return;
  setOwner(period, next === null ? null : await tx.user.findFirst({ where: { id: next, ...CAN_ACT } }), now);
}

/** An admin is a lead too. */
export async function otherLeadExists(actor: Actor): Promise<boolean> {
  return (await responders()).some(({ id, role }) => id !== actor.id && role !== "responder");
}
