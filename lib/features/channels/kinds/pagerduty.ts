import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { postMessage, type ServicePost } from "@/lib/features/channels/post-message";
import { bytes, fit, inert, inertLines, linksWithin } from "@/lib/features/channels/text";
import { baseAddress, originOf, transport } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";
import type { MessageEvent, SendOutcome } from "@/lib/protocol/channels";

const BASE_URL = "https://events.pagerduty.com";
const GAP_MS = 500;
const MOST = { key: 255, summary: 1024, details: 60_000, link: 4000 };

/** A change event is listed on the service. It opens no incident and notifies nobody. */
const ACTIONS: Record<MessageEvent, "trigger" | "acknowledge" | "resolve" | "change"> = {
  opened: "trigger",
  reminder: "trigger",
  escalated: "trigger",
  burst: "trigger",
  taken: "acknowledge",
  recovered: "resolve",
  summary: "change",
  handoff: "change",
  test: "change",
};

/** A 429 names no time. Half a minute is what PagerDuty advises. */
const read: ServicePost["read"] = ({ status }) => ({ waitSeconds: status === 429 ? 30 : undefined });

export const pagerduty = transport({
  settings: z.strictObject({
    routingKey: label(100).regex(/^[a-z\d]{32}$/i, saying(channelError("badRoutingKey"))),
    baseUrl: baseAddress(BASE_URL),
  }),
  fields: [
    { name: "routingKey", type: "secret" },
    { name: "baseUrl", type: "text", preset: BASE_URL },
  ],
  host: ({ baseUrl }) => originOf(baseUrl),
  leastGapMs: GAP_MS,
  tracksIncidents: true,
  async send({ baseUrl, routingKey }, message) {
    const action = ACTIONS[message.event];
    const links = linksWithin(message, MOST.link).map(({ url, label }) => ({ href: url, text: label }));
    const payload = {
      summary: fit(inert(message.title), MOST.summary, { size: bytes }),
      source: "Resumegate",
      timestamp: message.at.toISOString(),
      custom_details: { details: fit(inertLines(message), MOST.details, { size: bytes }) },
    };
    if (action === "change") {
      return postMessage({
        url: `${baseUrl}/v2/change/enqueue`,
        body: { routing_key: routingKey, payload, links },
        read,
      });
    }
    const severity = message.urgent ? "critical" : "warning";
    const key = bytes(message.key) > MOST.key ? digest(message.key) : message.key;
    const post = (event: object): Promise<SendOutcome> =>
      postMessage({ url: `${baseUrl}/v2/enqueue`, read, body: { routing_key: routingKey, dedup_key: key, ...event } });
    if (action !== "trigger") return post({ event_action: action });
    if (message.pagesAgain) {
      // An acknowledged incident ignores triggers. Once it is resolved, the same key opens a new one.
      const resolved = await post({ event_action: "resolve" });
      if (resolved.outcome !== "sent") return resolved;
      await setTimeout(GAP_MS);
    }
    return post({ event_action: action, payload: { ...payload, severity }, links });
  },
});
