import { periodKey } from "@/lib/base/fields";
import { get, post, type Route } from "@/lib/entry/server/route";
import { alertsQuery, listAlerts } from "@/lib/features/alerts/list-alerts";
import { readAttention } from "@/lib/features/alerts/read-attention";
import { releaseStop, takeInput, takeStop } from "@/lib/features/alerts/take-stop";

export const alertRoutes: Route[] = [
  get(
    "/api/v1/alerts",
    { summary: "List alerts, newest first", who: "viewer", query: alertsQuery },
    ({ actor, query, now }) => listAlerts(actor, query, now),
  ),
  get(
    "/api/v1/stops/attention",
    { summary: "Who has a stop, and who has been told of it", who: "viewer", query: periodKey },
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
];
