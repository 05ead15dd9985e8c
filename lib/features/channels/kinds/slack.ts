import { z } from "zod";
import { postMessage } from "@/lib/features/channels/post-message";
import { fit, inert, inertLines, linksWithin } from "@/lib/features/channels/text";
import { originOf, webAddress, transport } from "@/lib/features/channels/transport";

const MOST = { header: 150, section: 3000 };
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

const escaped = (text: string, most: number): string => fit(text, most, { escape: (sign) => ENTITIES[sign] ?? sign });
const plain = (text: string, most: number): object => ({ type: "plain_text", text: escaped(text, most), emoji: false });

export const slack = transport({
  settings: z.strictObject({ url: webAddress }),
  fields: [{ name: "url", type: "secret" }],
  host: ({ url }) => originOf(url),
  leastGapMs: 1000,
  send({ url }, message) {
    const [title, lines, links] = [inert(message.title), inertLines(message), linksWithin(message, 2500)];
    const anchors = links.map((link) => `<${escaped(link.url, MOST.section)}|${escaped(link.label, 200)}>`);
    const blocks = [
      { type: "header", text: plain(title, MOST.header) },
      lines.trim() && { type: "section", text: plain(lines, MOST.section) },
      // Not a button: a press on one is also sent to the app, and a webhook has nothing that answers.
      ...anchors.map((text) => ({ type: "section", text: { type: "mrkdwn", text, verbatim: true } })),
    ].filter(Boolean);
    return postMessage({
      url,
      body: { text: escaped(title, MOST.section), mrkdwn: false, unfurl_links: false, blocks },
      read: ({ body }) => ({ code: /^[a-z]+(_[a-z]+){1,6}$/.exec(body)?.[0] }),
    });
  },
});
