import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { requireRole } from "./actor";
import { changePeople, givenPassword, newPassword } from "./invitations";
import { sessions } from "./sessions";
import { limitPassword } from "./sign-in-limits";

export const passwordChange = z.object({ currentPassword: givenPassword, newPassword });

const PASSWORD = "credential";
const passwordOf = (userId: string): { userId: string; providerId: string } => ({ userId, providerId: PASSWORD });

/** False for someone who has only ever used single sign-on. */
export async function hasPassword(userId: string): Promise<boolean> {
  return (await findRows("Account", "userId", [userId])).some(({ providerId }) => providerId === PASSWORD);
}

/** Wrong guesses count together with those at sign-in. Every session ends but the one that `headers` name. */
export async function changePassword(
  actor: Actor,
  input: z.infer<typeof passwordChange>,
  { address, headers }: { address: string; headers: Headers },
  now: Date,
): Promise<void> {
  requireRole(actor, "viewer");
  const userId = actor.id;
  const account = await read().account.findFirst({ where: passwordOf(userId), include: { user: true } });
  if (!account?.password) throw new Problem("conflict", accessError("noPassword"));
  const { id, password: stored, user } = account;
  const wrong = badInput(fieldError("currentPassword", accessError("wrongPassword")));
  await limitPassword({ email: user.email, address }, now, async () => {
    if (!(await sessions().verifyPassword(input.currentPassword, stored))) throw wrong;
  });
  if (input.newPassword === input.currentPassword)
    throw badInput(fieldError("newPassword", accessError("samePassword")));
  // Slow on purpose, so it is done before the transaction.
  const password = await sessions().hashPassword(input.newPassword);
  const own = await sessions().session(headers);

  await changePeople(async (tx) => {
    // A reset or another change may have come in between.
    const { count } = await tx.account.updateMany({
      where: { id, password: stored },
      data: { password, updatedAt: now },
    });
    if (count === 0) throw wrong;
    await tx.session.deleteMany({ where: { userId, id: { not: own?.id } } });
    // Whoever holds an open link could set another password with it.
    await tx.invitation.deleteMany({ where: { userId, usedAt: null } });
    await audit(tx, { actor, action: "user.password_changed", at: now });
  });
}
