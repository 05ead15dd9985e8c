import { z } from "zod";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import type { NoticeView } from "@/lib/protocol/deliveries";
import type { MessageEvent } from "@/lib/protocol/message";
import type { Page } from "@/lib/protocol/periods";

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
