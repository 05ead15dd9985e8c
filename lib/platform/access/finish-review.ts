import { Problem } from "@/lib/base/errors";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import type { Actor } from "@/lib/protocol/access";
import { requireRole } from "./actor";
import { changePeople } from "./invitations";
import { LOCKED_PEOPLE, LOCKED_TOKENS } from "./locked-access";

/** Unlocks the people and tokens that the admin has not removed since the restore. */
export async function finishReview(actor: Actor, now: Date): Promise<{ people: number; tokens: number }> {
  requireRole(actor, "admin");
  return changePeople(async (tx) => {
    const data = { lockedAt: null };
    const people = (await tx.user.updateMany({ where: LOCKED_PEOPLE, data })).count;
    const tokens = (await tx.token.updateMany({ where: LOCKED_TOKENS, data })).count;
    if (people + tokens === 0) throw new Problem("conflict", accessError("nothingToReview"));
    await audit(tx, { actor, action: "user.access_reviewed", at: now, detail: { people, tokens } });
    return { people, tokens };
  });
}
