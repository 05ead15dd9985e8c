import { v7 as uuid } from "uuid";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { User } from "@/lib/platform/database/driver";
import type { Role } from "./actor";
import { changePeople, hasJoined } from "./invitations";

export const PROVIDER_ID = "oidc";

/** Someone whom the provider vouches for, with an address that it has verified. */
interface Identity {
  accountId: string;
  email: string;
}

async function personToLink({ accountId, email }: Identity): Promise<User | null> {
  if (await read().account.count({ where: { providerId: PROVIDER_ID, accountId } })) return null;
  return read().user.findFirst({ where: { email, removedAt: null } });
}

/** Ties the provider's account to the invited person with its address. For anyone else it does nothing, and they stay out. */
export async function linkAccount(identity: Identity, now: Date): Promise<void> {
  if (!(await personToLink(identity))) return;
  await changePeople(async (tx) => {
    const user = await personToLink(identity);
    if (!user) return;
    const { accountId, email } = identity;
    const actor = { kind: "person", id: user.id, name: user.name, role: user.role as Role } as const;
    if (!(await hasJoined(tx, user.id))) {
      // Their link has done its job, and whoever found it later could set a password with it.
      await tx.invitation.deleteMany({ where: { userId: user.id, usedAt: null } });
      await audit(tx, { actor, action: "user.joined", at: now, detail: { role: user.role } });
    }
    await tx.account.create({
      data: { id: uuid(), userId: user.id, providerId: PROVIDER_ID, accountId, createdAt: now, updatedAt: now },
    });
    await audit(tx, { actor, action: "user.linked", at: now, detail: { email, accountId } });
  });
}
