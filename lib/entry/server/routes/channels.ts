import { get, patch, post, remove, type Route } from "@/lib/entry/server/route";
import { listChannels } from "@/lib/features/channels/list-channels";
import { removeChannel } from "@/lib/features/channels/remove-channel";
import { changeChannel, channelChange, channelInput, createChannel } from "@/lib/features/channels/save-channel";
import { testChannel } from "@/lib/features/outbox/test-channel";
import { byId } from "./params";

export const channelRoutes: Route[] = [
  get("/api/v1/channels", { summary: "List channels, without their secrets", who: "admin" }, async ({ actor }) => ({
    items: await listChannels(actor),
    nextCursor: null,
  })),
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
];
