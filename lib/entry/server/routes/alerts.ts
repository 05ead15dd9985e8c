import { periodKey } from "@/lib/base/fields";
import { alertsQuery, listAlerts } from "@/lib/features/alerts/list-alerts";
import { readAttention } from "@/lib/features/alerts/read-attention";
import { releaseStop, takeInput, takeStop } from "@/lib/features/alerts/take-stop";
import { listChannels } from "@/lib/features/channels/read-channels";
import {
  removeChannel,
  changeChannel,
  channelChange,
  channelInput,
  createChannel,
} from "@/lib/features/channels/save-channel";
import { listDeliveries, listNotices, noticeQuery } from "@/lib/features/outbox/list-deliveries";
import { testChannel } from "@/lib/features/outbox/test-channel";
import { paging, onlyPage } from "@/lib/platform/database/paging";
import { get, post, patch, remove, byId, type Route } from "@/lib/platform/http/route";

export const alertRoutes: Route[] = [
  get(
    "/api/v1/alerts",
    { summary: "List alerts, newest first", who: "viewer", query: alertsQuery },
    ({ actor, query, now }) => listAlerts(actor, query, now),
  ),
  get(
    "/api/v1/stops/attention",
    { summary: "Who has a stop, and who was notified of it", who: "viewer", query: periodKey },
    ({ actor, query, now }) => readAttention(actor, query, now),
  ),
  post(
    "/api/v1/stops/take",
    { summary: "Take a stop, closing nothing", who: "responder", body: takeInput },
    ({ actor, body, now }) => takeStop(actor, body, now),
  ),
  post(
    "/api/v1/stops/release",
    { summary: "Give a stop back", who: "responder", body: periodKey },
    ({ actor, body, now }) => releaseStop(actor, body, now),
  ),

  get("/api/v1/channels", { summary: "List channels, without their secrets", who: "admin" }, async ({ actor }) =>
    onlyPage(await listChannels(actor)),
  ),
  post(
    "/api/v1/channels",
    { summary: "Add a channel", who: "admin", body: channelInput, verbatim: ["settings"], status: 201 },
    ({ actor, body, now }) => createChannel(actor, body, now),
  ),
  patch(
    "/api/v1/channels/{id}",
    { summary: "Change a channel", who: "admin", params: byId, body: channelChange, verbatim: ["settings"] },
    ({ actor, params, body, now }) => changeChannel(actor, params.id, body, now),
  ),
  post(
    "/api/v1/channels/{id}/test",
    { summary: "Send a test message, and say how it went", who: "admin", params: byId },
    ({ actor, params, baseUrl, now }) => testChannel(actor, params.id, baseUrl, now),
  ),
  remove(
    "/api/v1/channels/{id}",
    { summary: "Remove a channel", who: "admin", params: byId },
    ({ actor, params, now }) => removeChannel(actor, params.id, now),
  ),
  get(
    "/api/v1/channels/{id}/deliveries",
    { summary: "List a channel's messages, newest first", who: "admin", params: byId, query: paging },
    ({ actor, params, query, now }) => listDeliveries(actor, { ...query, channelId: params.id }, now),
  ),
  get(
    "/api/v1/outbox",
    { summary: "List the alert messages, newest first", who: "viewer", query: noticeQuery },
    ({ actor, query }) => listNotices(actor, query),
  ),
];
