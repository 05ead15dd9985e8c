import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { saying } from "@/lib/base/invalid";
import { postMessage } from "@/lib/features/channels/post-message";
import { originOf, webAddress, transport } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";

const SECRET = /^whsec_(?=.{32,88}$)([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

export const webhook = transport({
  settings: z.strictObject({
    url: webAddress,
    secret: z
      .string()
      .regex(SECRET, saying(channelError("badSigningSecret")))
      .default(() => `whsec_${randomBytes(32).toString("base64")}`),
  }),
  fields: [
    { name: "url", type: "secret" },
    { name: "secret", type: "secret", optional: true },
  ],
  host: ({ url }) => originOf(url),
  leastGapMs: 0,
  send({ url, secret }, { id, key, event, at, urgent, title, lines, link, runbook, about }) {
    const body = JSON.stringify({
      type: `alert.${event}`,
      timestamp: at.toISOString(),
      data: { id, key, event, urgent, title, lines, link, runbook, about },
    });
    // The time of this attempt: receivers refuse an old one as a replay.
    const now = new Date();
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(id, now, body),
    };
    return postMessage({ url, body, headers });
  },
});
