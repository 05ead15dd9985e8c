import type { PeriodKey } from "@/lib/base/fields";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { waitsForMoreStops } from "@/lib/core/periods/period";
import { liveChannels } from "@/lib/features/channels/read-channels";
import { jobFilter } from "@/lib/features/outbox/routing";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { Attention } from "@/lib/protocol/alerts";
import { alertViews } from "./list-alerts";
import { STOPPED } from "./take-stop";

export async function readAttention(actor: Actor, key: PeriodKey, now: Date): Promise<Attention> {
  requireRole(actor, "viewer");
  const { job, row } = await currentPeriod(key, now);
  const { owner, ownerId, ownedAt, alertId } = row;
  const channels = await liveChannels();
  const [alert = null] = alertId ? await alertViews(await read().alert.findMany({ where: { id: alertId } }), now) : [];
  const firstMessages = alertId ? await read().delivery.findMany({ where: { open: true, key: alertId } }) : [];
  return {
    owner: owner && ownerId && ownedAt ? { id: ownerId, name: owner, since: ownedAt.toISOString() } : null,
    othersUntaken: await read().period.count({
      where: { jobId: job.id, id: { not: row.id }, ownerId: null, ...STOPPED },
    }),
    alert,
    alertAfter: !row.history && waitsForMoreStops({ job, row }) ? job.definition.alertAfter : null,
    told: channels.flatMap(({ id, name }) => {
      const message = firstMessages.find(({ channelId }) => channelId === id);
      return message ? { channel: name, at: message.sentAt?.toISOString() ?? null } : [];
    }),
    routed: channels.some(({ rules }) => jobFilter(rules)(job.name, job.definition.tags)),
  };
}
