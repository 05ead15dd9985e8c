import { v7 as uuid } from "uuid";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem, parseInput, refusedField } from "@/lib/base/errors";
import { identifier, label } from "@/lib/base/fields";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Tx, User } from "@/lib/platform/database/driver";
import { SHORTEST_PASSWORD, type InvitationView, type Role } from "@/lib/protocol/access";
import { newSecret } from "./sealing";
import { sessions } from "./sessions";

const HOUR_MS = 3_600_000;
const SETUP_HOURS = 24;
const INVITATION_HOURS = 7 * 24;

export const emailAddress = z.string().trim().toLowerCase().max(254).pipe(z.email());
export const nameAndEmail = z.object({ name: label(100), email: emailAddress });

export const givenPassword = z.string().max(128);
export const newPassword = givenPassword.min(SHORTEST_PASSWORD);

export const acceptInput = z.object({
  token: identifier,
  password: newPassword,
  name: z.string().optional(),
  email: z.string().optional(),
});

/** People who can sign in. */
export const JOINED = { removedAt: null, accounts: { some: {} } };

export async function hasJoined(tx: Tx, userId: string): Promise<boolean> {
  return (await tx.account.count({ where: { userId } })) > 0;
}

/** Changes to people take turns, so that two at once cannot remove the last admin or make two first ones. */
export function changePeople<Result>(change: (tx: Tx) => Promise<Result>): Promise<Result> {
  return write(async (tx) => {
    await driver().lockName(tx, "people");
    announce("access");
    return change(tx);
  });
}

export async function needsSetup(): Promise<boolean> {
  return (await read().user.count({ where: { role: "admin", ...JOINED } })) === 0;
}

async function addLink(tx: Tx, userId: string | null, baseUrl: string, now: Date): Promise<string> {
  const token = newSecret();
  const expiresAt = new Date(now.getTime() + (userId ? INVITATION_HOURS : SETUP_HOURS) * HOUR_MS);
  await tx.invitation.create({ data: { hash: digest(token), userId, expiresAt } });
  return `${baseUrl}/join?token=${token}`;
}

/** A new link ends the earlier ones for the same person. With no person it is the set-up link. */
export async function issueLink(tx: Tx, userId: string | null, baseUrl: string, now: Date): Promise<string> {
  await tx.invitation.deleteMany({ where: { userId, usedAt: null } });
  return addLink(tx, userId, baseUrl, now);
}

/** Null once there is an admin. The links that other running servers have printed stay good, until one is used. */
export async function issueSetupLink(baseUrl: string, othersRun: boolean, now: Date): Promise<string | null> {
  if (!(await needsSetup())) return null;
  return changePeople((tx) => (othersRun ? addLink : issueLink)(tx, null, baseUrl, now));
}

async function openInvitation(token: string, now: Date): Promise<{ user: User | null } | null> {
  const invitation = await read().invitation.findUnique({ where: { hash: digest(token) }, include: { user: true } });
  if (!invitation || invitation.usedAt || invitation.expiresAt <= now) return null;
  return (invitation.user ? invitation.user.removedAt === null : await needsSetup()) ? invitation : null;
}

export async function readInvitation(token: string, now: Date): Promise<InvitationView | null> {
  const invitation = await openInvitation(token, now);
  if (!invitation?.user) return invitation && { kind: "setup" };
  const { name, email, role } = invitation.user;
  return { kind: "invitation", name, email, role: role as Role };
}

/** Adds a person, or brings back one who was removed: their ID stays the same in the history. */
export async function addUser(tx: Tx, person: { name: string; email: string; role: Role }, now: Date): Promise<User> {
  const { email } = person;
  if (await tx.user.count({ where: { email, removedAt: null } }))
    throw refusedField("conflict", "email", accessError("alreadyInvited", { email }));
  // A sign-in that was under way when they were removed may have left a session, which must not come back to life.
  await tx.session.deleteMany({ where: { user: { email } } });
  const create = { ...person, id: uuid(), emailVerified: false, createdAt: now, updatedAt: now };
  return tx.user.upsert({
    where: { email },
    create,
    update: { ...person, removedAt: null, lockedAt: null, updatedAt: now },
  });
}

/** Uses up the link and sets the password. Whoever was signed in with the old one is signed out. */
export async function acceptInvitation(input: z.infer<typeof acceptInput>, now: Date): Promise<{ email: string }> {
  const spent = new Problem("not_found", accessError("linkSpent"));
  if (!(await openInvitation(input.token, now))) throw spent;
  // Slow on purpose, so it is done before the transaction.
  const password = await sessions().hashPassword(input.password);

  return changePeople(async (tx) => {
    const invitation = await openInvitation(input.token, now);
    if (!invitation) throw spent;
    const { id, name, email, role } =
      invitation.user ?? (await addUser(tx, { ...parseInput(nameAndEmail, input), role: "admin" }, now));
    const action = (await hasJoined(tx, id)) ? "user.password_reset" : "user.joined";
    await tx.invitation.update({ where: { hash: digest(input.token) }, data: { usedAt: now } });
    // A restore ends every link, so this one is an admin's word, or the host's, that the person still belongs here.
    await tx.user.update({ where: { id }, data: { lockedAt: null } });
    await tx.session.deleteMany({ where: { userId: id } });
    await tx.account.deleteMany({ where: { userId: id, providerId: "credential" } });
    await tx.account.create({
      data: {
        id: uuid(),
        userId: id,
        accountId: id,
        providerId: "credential",
        password,
        createdAt: now,
        updatedAt: now,
      },
    });
    await audit(tx, {
      actor: { kind: "person", id, name, role: role as Role },
      action,
      at: now,
      detail: { role },
    });
    return { email };
  });
}
