import { z } from "zod";
import { readStatement } from "@/lib/base/cause";
import { Problem } from "@/lib/base/errors";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Delivery } from "@/lib/platform/database/driver";
import { pageOf, readCursor, paging } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import { channelRules, type DeliveryView, type MessageEvent, type NoticeView } from "@/lib/protocol/channels";
import type { Page } from "@/lib/protocol/periods";
import { contentOf } from "./delivery";
import { breaksQuiet, quietUntil } from "./quiet-hours";

interface Circumstances {
  removed: boolean;
  quietEnd: Date | null;
  busyUntil: Date | null;
}

function standing(row: Delivery, { removed, quietEnd, busyUntil }: Circumstances): [DeliveryView["status"], Date?] {
  if (row.status !== "waiting") return [row.status as DeliveryView["status"]];
  if (removed) return ["cancelled"];
  if (quietEnd && !breaksQuiet(row)) return ["held", quietEnd];
  return row.cause === null ? ["waiting"] : ["retrying", busyUntil && busyUntil > row.dueAt ? busyUntil : row.dueAt];
}

function deliveryView(row: Delivery, circumstances: Circumstances): DeliveryView {
  const { title, about } = contentOf(row);
  const [status, next] = standing(row, circumstances);
  return {
    id: row.messageId,
    event: row.event as MessageEvent,
    title,
    job: about?.job ?? null,
    period: about?.period ?? null,
    to: row.to,
    status,
    folded: row.foldedInto !== null,
    attempts: row.attempts,
    cause: row.cause,
    statement: readStatement(row.statement),
    at: row.createdAt.toISOString(),
    sentAt: row.sentAt?.toISOString() ?? null,
    nextAttemptAt: next?.toISOString() ?? null,
  };
}

/** Newest first. A removed channel's history stays. */
export async function listDeliveries(
  actor: Actor,
  { channelId, cursor, limit = 50 }: { channelId: string; cursor?: string; limit?: number },
  now = new Date(),
): Promise<Page<DeliveryView>> {
  requireRole(actor, "admin");
  const channel = await read().channel.findUnique({ where: { id: channelId } });
  if (!channel) throw new Problem("not_found", channelError("noChannel"));
  const state = await read().channelState.findUnique({ where: { id: channelId } });
  const circumstances = {
    removed: channel.removedAt !== null,
    quietEnd: quietUntil(channelRules.parse(JSON.parse(channel.rules)), now),
    busyUntil: state?.busyUntil ?? null,
  };
  const rows = await read().delivery.findMany({
    where: { channelId, id: { lt: readCursor(z.int32(), cursor) } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const { items, nextCursor } = pageOf(rows, limit, ({ id }) => id);
  return { items: items.map((row) => deliveryView(row, circumstances)), nextCursor };
}

export const noticeQuery = paging.extend({ unheard: z.stringbool().optional() });

/** Newest first. */
export async function listNotices(
  actor: Actor,
  { unheard, cursor, limit }: z.infer<typeof noticeQuery>,
): Promise<Page<NoticeView>> {
  requireRole(actor, "viewer");
  const rows = await read().notice.findMany({
    where: { unheard, id: { lt: readCursor(z.int32(), cursor) } },
    omit: { unheard: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const views = rows.map((row) => ({ ...row, event: row.event as MessageEvent, at: row.at.toISOString() }));
  return pageOf(views, limit, ({ id }) => id);
}
