import { z } from "zod";
import { numberIn, postMessage } from "@/lib/features/channels/post-message";
import { fit, inert, inertLines, linksWithin } from "@/lib/features/channels/text";
import { originOf, webAddress, transport } from "@/lib/features/channels/transport";

const MOST_CHARACTERS = 2000;
const SUPPRESS_EMBEDS = 1 << 2;

const escaped = (text: string, most: number): string =>
  fit(text, most, { escape: (sign) => (/[\\*_~`|<>#[\]-]/.test(sign) ? `\\${sign}` : sign) });

export const discord = transport({
  settings: z.strictObject({ url: webAddress }),
  fields: [{ name: "url", type: "secret" }],
  host: ({ url }) => originOf(url),
  leastGapMs: 500,
  send(settings, message) {
    const head = `**${escaped(inert(message.title).trim(), 300)}**\n`;
    const foot = linksWithin(message, 1000)
      .map(({ url, label }) => `\n[${escaped(label, 150)}](${url})`)
      .join("");
    const content = head + escaped(inertLines(message), MOST_CHARACTERS - head.length - foot.length) + foot;
    const url = new URL(settings.url);
    // The address that Discord hands out names no version, and its older ones give `retry_after` in milliseconds.
    url.pathname = url.pathname.replace(/^\/api(\/v\d+)?\/webhooks\//, "/api/v10/webhooks/");
    // Without it, a message that is not saved gives no error.
    url.searchParams.set("wait", "true");
    return postMessage({
      url: url.href,
      body: { content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS },
      read: (reply) => ({ code: numberIn(reply, "code")?.toString(), waitSeconds: numberIn(reply, "retry_after") }),
    });
  },
});
