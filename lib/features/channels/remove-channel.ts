import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { seal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { changeChannels, findChannel } from "./find-channel";

/** Its history stays, and its secrets do not. */
export async function removeChannel(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await changeChannels(async (tx) => {
    const { name, kind } = await findChannel(id);
    await tx.channel.update({ where: { id }, data: { removedAt: now, sealed: seal("null") } });
    await audit(tx, { actor, action: "channel.removed", at: now, detail: { channelId: id, name, kind } });
  });
}
