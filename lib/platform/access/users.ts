import { z } from "zod";
import { Problem, refusedField } from "@/lib/base/errors";
import { saying } from "@/lib/base/invalid";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { Prisma, Tx, User } from "@/lib/platform/database/driver";
import { ROLES, type UserView, type Actor, type Role } from "@/lib/protocol/access";
import { SYSTEM, requireRole } from "./actor";
import { hasPassword } from "./change-password";
import { JOINED, addUser, changePeople, hasJoined, issueLink, nameAndEmail } from "./invitations";

export const userInput = nameAndEmail.extend({ role: z.enum(ROLES) });
export const userChange = userInput
  .partial()
  .refine(({ name, email, role }) => name ?? email ?? role, saying(accessError("nothingToChange")));

async function users(where: Prisma.UserWhereInput): Promise<UserView[]> {
  const rows = await read().user.findMany({
    where: { ...where, removedAt: null },
    include: { accounts: { select: { providerId: true } } },
    orderBy: { name: "asc" },
  });
  return rows.map(({ id, name, email, role, accounts, lockedAt }) => ({
    id,
    name,
    email,
    role: role as Role,
    joined: accounts.length > 0,
    linked: accounts.some(({ providerId }) => providerId !== "credential"),
    locked: lockedAt !== null,
  }));
}

export async function listUsers(actor: Actor): Promise<UserView[]> {
  requireRole(actor, "admin");
  return users({});
}

/** Everyone who can act on a stop. */
export function responders(): Promise<UserView[]> {
  return users({ role: { not: "viewer" } });
}

/** No addresses: it is for choosing who takes a hand-off. */
export async function listRecipients(actor: Actor): Promise<Pick<UserView, "id" | "name" | "joined">[]> {
  requireRole(actor, "responder");
  return (await responders()).map(({ id, name, joined }) => ({ id, name, joined }));
}

async function findUser(tx: Tx, where: { id: string } | { email: string }): Promise<User> {
  const user = await tx.user.findFirst({ where: { ...where, removedAt: null } });
  if (!user) throw new Problem("not_found", accessError("noPerson"));
  return user;
}

async function invite(
  tx: Tx,
  actor: Actor,
  { id, name, role }: User,
  baseUrl: string,
  now: Date,
): Promise<{ id: string; inviteUrl: string }> {
  const action = (await hasJoined(tx, id)) ? "user.reset_link_made" : "user.invited";
  await audit(tx, { actor, action, at: now, detail: { userId: id, name, role } });
  return { id, inviteUrl: await issueLink(tx, id, baseUrl, now) };
}

export async function inviteUser(
  actor: Actor,
  input: z.infer<typeof userInput>,
  baseUrl: string,
  now: Date,
): ReturnType<typeof invite> {
  requireRole(actor, "admin");
  return changePeople(async (tx) => invite(tx, actor, await addUser(tx, input, now), baseUrl, now));
}

/** For a lost link or a forgotten password. `SYSTEM` is whoever can run a command on the server's own host. */
export async function inviteAgain(
  actor: Actor,
  who: Parameters<typeof findUser>[1],
  baseUrl: string,
  now: Date,
): ReturnType<typeof invite> {
  if (actor !== SYSTEM) requireRole(actor, "admin");
  return changePeople(async (tx) => invite(tx, actor, await findUser(tx, who), baseUrl, now));
}

async function isLastAdmin(tx: Tx, { id }: User): Promise<boolean> {
  const admins = await tx.user.findMany({ where: { role: "admin", ...JOINED }, take: 2 });
  return admins.length === 1 && admins[0]?.id === id;
}

async function keepAnAdmin(tx: Tx, leaving: User): Promise<void> {
  if (await isLastAdmin(tx, leaving)) throw new Problem("conflict", accessError("lastAdmin"));
}

/**
 * The old address may have been a stranger's. So the links that were made for it end, and so does single sign-on through it:
 * the provider's account with the new address is linked when it next signs in.
 */
async function leaveAddress(tx: Tx, user: User, email: string): Promise<void> {
  const other = await tx.user.findUnique({ where: { email } });
  if (other) {
    const why = accessError(other.removedAt ? "emailOfRemoved" : "emailTaken", { name: other.name });
    throw refusedField("conflict", "email", why);
  }
  const where = { userId: user.id };
  if (!(await hasPassword(user.id)) && (await isLastAdmin(tx, user)))
    throw new Problem("conflict", accessError("lastAdminSignOn"));
  await tx.invitation.deleteMany({ where: { ...where, usedAt: null } });
  const unlinked = await tx.account.deleteMany({ where: { ...where, providerId: { not: "credential" } } });
  if (unlinked.count > 0) await tx.session.deleteMany({ where });
}

/** Changes what is given. Earlier entries of the history keep the name of their time. */
export async function changeUser(
  actor: Actor,
  id: string,
  change: z.infer<typeof userChange>,
  now: Date,
): Promise<void> {
  requireRole(actor, "admin");
  await changePeople(async (tx) => {
    const user = await findUser(tx, { id });
    const { name = user.name, email = user.email, role = user.role } = change;
    if (role !== "admin") await keepAnAdmin(tx, user);
    if (email !== user.email) await leaveAddress(tx, user, email);
    await tx.user.update({ where: { id }, data: { name, email, role, updatedAt: now } });

    const entry = { actor, at: now };
    if (name !== user.name || email !== user.email) {
      const detail = {
        userId: id,
        name,
        ...(name !== user.name && { formerName: user.name }),
        ...(email !== user.email && { email, formerEmail: user.email }),
      };
      await audit(tx, { ...entry, action: "user.corrected", detail });
    }
    if (change.role) {
      const detail = { userId: id, name, from: user.role, to: role };
      await audit(tx, { ...entry, action: "user.role_changed", detail });
    }
  });
}

/** Every way in goes. The person's row stays, because the history names them. */
export async function removeUser(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await changePeople(async (tx) => {
    const user = await findUser(tx, { id });
    await keepAnAdmin(tx, user);
    const where = { userId: id };
    await tx.user.update({ where: { id }, data: { removedAt: now, updatedAt: now } });
    await tx.session.deleteMany({ where });
    await tx.account.deleteMany({ where });
    await tx.invitation.deleteMany({ where });
    await tx.token.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: now } });
    await audit(tx, { actor, action: "user.removed", at: now, detail: { userId: id, name: user.name } });
  });
}
