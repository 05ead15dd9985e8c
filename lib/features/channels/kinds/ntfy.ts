import { z } from "zod";
import { label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { numberIn, postMessage } from "@/lib/features/channels/post-message";
import { fit, inert, inertLines, jsonBytes, linksWithin } from "@/lib/features/channels/text";
import { accessToken, baseAddress, originOf, transport } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";

const BASE_URL = "https://ntfy.sh";
// A message of 4,096 bytes becomes an attachment, and the whole request may have twice that.
const MOST = { title: 250, message: 4000, link: 2500 };
const PRIORITY = { low: 2, usual: 3, high: 4 };

export const ntfy = transport({
  settings: z.strictObject({
    topic: label(64).regex(/^[\w-]*$/, saying(channelError("badTopic"))),
    token: accessToken.optional(),
    baseUrl: baseAddress(BASE_URL),
  }),
  fields: [
    // On a public server, whoever knows the topic can read it.
    { name: "topic", type: "secret" },
    { name: "token", type: "secret", optional: true },
    { name: "baseUrl", type: "text", preset: BASE_URL },
  ],
  host: ({ baseUrl }) => originOf(baseUrl),
  leastGapMs: 1000,
  send({ baseUrl, topic, token }, message) {
    const title = fit(inert(message.title), MOST.title, { size: jsonBytes });
    const [link, runbook] = linksWithin(message, MOST.link);
    return postMessage({
      // As JSON to the root, because a title in a header would not survive in Japanese.
      url: `${baseUrl}/`,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: {
        topic,
        title,
        message: fit(inertLines(message), MOST.message, { size: jsonBytes }) || title,
        priority: message.urgent ? PRIORITY.high : message.event === "summary" ? PRIORITY.low : PRIORITY.usual,
        click: link?.url,
        actions: runbook && [{ action: "view", ...runbook }],
      },
      read: (reply) => ({ code: numberIn(reply, "code")?.toString() }),
    });
  },
});
