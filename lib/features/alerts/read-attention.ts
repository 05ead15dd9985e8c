import type { PeriodKey } from "@/lib/base/fields";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { waitsForMoreStops } from "@/lib/core/periods/period";
import { PERIOD_COUNT } from "@/lib/core/periods/stops-matching";
import { liveChannels } from "@/lib/features/channels/read-channels";
import { jobFilter } from "@/lib/features/outbox/routing";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Attention } from "@/lib/protocol/alerts";
import { alertViews } from "./list-alerts";

export async function readAttention(actor: Actor, key: PeriodKey, now: Date): Promise<Attention> {
  requireRole(actor, "viewer");
  const { job, row } = await currentPeriod(key, now);
  const { owner, ownerId, ownedAt, alertId } = row;
  const channels = await liveChannels();
  const [alert = null] = alertId ? await alertViews(await read().alert.findMany({ where: { id: alertId } }), now) : [];
  const firstMessages = alertId ? await read().delivery.findMany({ where: { open: true, key: alertId } }) : [];
  const [untaken] = await query<{ periods: number }>(
    `SELECT ${PERIOD_COUNT} AS "periods" FROM "Period" p
     WHERE "jobId" = ? AND "rank" < ${FIRST_QUIET_RANK} AND "ownerId" IS NULL AND "id" <> ?`,
    job.id,
    row.id,
  );
  return {
    owner: owner && ownerId && ownedAt ? { id: ownerId, name: owner, since: ownedAt.toISOString() } : null,
    othersUntaken: untaken?.periods ?? 0,
    alert,
    alertAfter: !row.history && waitsForMoreStops({ job, row }) ? job.definition.alertAfter : null,
    told: channels.flatMap(({ id, name }) => {
      const message = firstMessages.find(({ channelId }) => channelId === id);
      return message ? { channel: name, at: message.sentAt?.toISOString() ?? null } : [];
    }),
    routed: channels.some(({ rules }) => jobFilter(rules)(job.name, job.definition.tags)),
  };
}
