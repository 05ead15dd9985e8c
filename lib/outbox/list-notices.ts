import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import type { MessageEvent } from "@/lib/channels/message";
import { read } from "@/lib/db/database";
import { pageOf, paging, readCursor } from "@/lib/paging";
import type { Page } from "@/lib/periods/views";
import type { NoticeView } from "./views";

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
