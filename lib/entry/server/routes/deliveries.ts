import { get, type Route } from "@/lib/entry/server/route";
import { listDeliveries } from "@/lib/features/outbox/list-deliveries";
import { listNotices, noticeQuery } from "@/lib/features/outbox/list-notices";
import { paging } from "@/lib/platform/database/paging";
import { byId } from "./params";

export const deliveryRoutes: Route[] = [
  get(
    "/api/v1/channels/{id}/deliveries",
    { summary: "List a channel's messages, newest first", who: "admin", params: byId, query: paging },
    ({ actor, params, query, now }) => listDeliveries(actor, { ...query, channelId: params.id }, now),
  ),
  get(
    "/api/v1/outbox",
    { summary: "List what people were to be told, newest first", who: "viewer", query: noticeQuery },
    ({ actor, query }) => listNotices(actor, query),
  ),
];
