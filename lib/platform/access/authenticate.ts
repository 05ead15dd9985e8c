import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { accessError } from "@/lib/i18n/en/access-errors";
import { changes } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { User } from "@/lib/platform/database/driver";
import type { Actor, Person, Role } from "@/lib/protocol/access";
import { sessions } from "./sessions";

const ADMIN_TOKEN: Person = { kind: "person", id: "admin-token", name: "admin-token", role: "admin" };

function personFrom(user: User | null): Person | null {
  return user && !user.removedAt && !user.lockedAt
    ? { kind: "person", id: user.id, name: user.name, role: user.role as Role }
    : null;
}

/** Who the session cookie stands for. The role is read each time, so a change takes effect at once. */
export async function personFromHeaders(headers: Headers): Promise<Person | null> {
  const session = await sessions().session(headers);
  return session && personFrom((await findRows("User", "id", [session.userId]))[0] ?? null);
}

/** A token for a renamed job is for all of its names, because a host may use any of them. */
async function keysOfJobs(listed: string[]): Promise<string[]> {
  const keys = listed.map(jobKey);
  const byFormerName = (await findRows("FormerName", "id", keys)).map(({ jobId }) => jobId);
  const renamed = await read().job.findMany({
    where: { formerNames: { not: null }, OR: [{ key: { in: keys } }, { id: { in: byFormerName } }] },
    select: { name: true, formerNames: true },
  });
  const others = renamed.flatMap(({ name, formerNames }) => [name, ...(JSON.parse(formerNames ?? "[]") as string[])]);
  return [...new Set([...keys, ...others.map(jobKey)])];
}

async function lookUp(hash: string): Promise<Actor | null> {
  if (process.env.RESUMEGATE_ADMIN_TOKEN && hash === digest(process.env.RESUMEGATE_ADMIN_TOKEN)) return ADMIN_TOKEN;
  const token = await read().token.findUnique({ where: { hash }, include: { user: true } });
  if (!token || token.revokedAt) return null;
  if (token.lockedAt) throw new Problem("unauthenticated", accessError("locked"));
  const { id, name } = token;
  if (token.kind === "wall") return { kind: "wall", id, name };
  if (token.kind === "job" || token.kind === "assistant") {
    const jobs = token.jobs ? await keysOfJobs(JSON.parse(token.jobs) as string[]) : null;
    return { kind: token.kind, id, name, jobs };
  }
  const person = personFrom(token.user);
  return person && { ...person, tokenId: id };
}

/** A query for each record would cost as much as storing it. A change clears this; one whose word is lost between servers waits this long. */
const REMEMBER_MS = 1000;

const recent = oncePerProcess("tokens", () => {
  const memory = { since: 0, actors: new Map<string, Promise<Actor | null>>() };
  changes.on("access", () => memory.actors.clear());
  return memory;
});

export function actorFromToken(token: string): Promise<Actor | null> {
  if (Math.abs(Date.now() - recent.since) > REMEMBER_MS)
    Object.assign(recent, { since: Date.now(), actors: new Map() });
  const hash = digest(token);
  const known = recent.actors.get(hash);
  if (known) return known;
  const actor = lookUp(hash);
  // A failed look-up is not remembered, or it would outlast the outage.
  actor.catch(() => recent.actors.delete(hash));
  recent.actors.set(hash, actor);
  return actor;
}
