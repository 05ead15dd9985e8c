import { v7 as uuid } from "uuid";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { identifier, jobName, label } from "@/lib/base/fields";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { TokenView, Actor, TokenKind } from "@/lib/protocol/access";
import { requireRole } from "./actor";
import { changePeople } from "./invitations";
import { newSecret } from "./sealing";

const name = label(100);
const jobList = z.array(jobName).min(1).max(1000).nullish();

/** Strict, because a misspelt `jobs` would make a token for every job. */
export const tokenInput = z.discriminatedUnion("kind", [
  z.strictObject({ name, kind: z.literal("user"), userId: identifier }),
  z.strictObject({ name, kind: z.literal("job"), jobs: jobList }),
  z.strictObject({ name, kind: z.literal("wall") }),
  z.strictObject({ name, kind: z.literal("assistant"), jobs: jobList }),
]);

export async function listTokens(actor: Actor): Promise<TokenView[]> {
  requireRole(actor, "admin");
  const rows = await read().token.findMany({
    where: { revokedAt: null },
    include: { user: { select: { id: true, name: true } } },
    orderBy: { id: "desc" },
  });
  return rows.map(({ id, name, kind, user, jobs, createdBy, createdAt, lockedAt }) => ({
    id,
    name,
    kind: kind as TokenKind,
    user,
    jobs: JSON.parse(jobs ?? "null") as string[] | null,
    createdBy,
    createdAt: createdAt.toISOString(),
    locked: lockedAt !== null,
  }));
}

/** Makes the token and keeps only its hash. The caller has checked who may. */
export function issueToken(
  actor: Actor,
  input: z.infer<typeof tokenInput>,
  now: Date,
): Promise<{ id: string; token: string }> {
  return changePeople(async (tx) => {
    const userId = input.kind === "user" ? input.userId : null;
    if (userId && !(await tx.user.count({ where: { id: userId, removedAt: null } }))) {
      throw badInput(fieldError("userId", accessError("noPerson")));
    }
    // The prefix lets a leaked token be recognised, and masked in records.
    const [id, token] = [uuid(), `rg_${newSecret()}`];
    const jobs = "jobs" in input && input.jobs ? JSON.stringify(input.jobs) : null;
    await tx.token.create({
      data: {
        id,
        name: input.name,
        kind: input.kind,
        hash: digest(token),
        userId,
        jobs,
        createdBy: actor.name,
        createdAt: now,
      },
    });
    await audit(tx, { actor, action: "token.created", at: now, detail: { tokenId: id, ...input } });
    return { id, token };
  });
}

export async function createToken(
  actor: Actor,
  input: z.infer<typeof tokenInput>,
  now: Date,
): ReturnType<typeof issueToken> {
  requireRole(actor, "admin");
  return issueToken(actor, input, now);
}

export function endToken(actor: Actor, id: string, now: Date): Promise<void> {
  return changePeople(async (tx) => {
    const token = await tx.token.findFirst({ where: { id, revokedAt: null } });
    if (!token) throw new Problem("not_found", accessError("noToken"));
    await tx.token.update({ where: { id }, data: { revokedAt: now } });
    await audit(tx, { actor, action: "token.revoked", at: now, detail: { tokenId: id, name: token.name } });
  });
}

export async function revokeToken(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await endToken(actor, id, now);
}
