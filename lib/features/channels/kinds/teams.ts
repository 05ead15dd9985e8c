import { z } from "zod";
import { postMessage } from "@/lib/features/channels/post-message";
import { breakAfter, fit, inert, jsonBytes, linksWithin } from "@/lib/features/channels/text";
import { originOf, webAddress, transport } from "@/lib/features/channels/transport";

// The limit is 28 KB, and Teams counts two bytes for each character of the whole card.
const MOST = { title: 1000, lines: 6000, link: 2000, paragraphs: 40 };

/** A run is never read as Markdown, but `{{DATE(…)}}` and `<at>` would still mean something in it. */
const quiet = (text: string): string => breakAfter(inert(text), /<|\{(?=\{)/g);

function paragraph(text: string, look: object = {}): object {
  return { type: "RichTextBlock", spacing: "Small", inlines: [{ type: "TextRun", text, ...look }] };
}

export const teams = transport({
  settings: z.strictObject({ url: webAddress }),
  fields: [{ name: "url", type: "secret" }],
  host: ({ url }) => originOf(url),
  leastGapMs: 500,
  send({ url }, message) {
    const links = linksWithin(message, MOST.link);
    const lines = fit(message.lines.map(quiet).join("\n"), MOST.lines, { size: jsonBytes }).split("\n").filter(Boolean);
    const card = {
      type: "AdaptiveCard",
      version: "1.2",
      body: [
        paragraph(fit(quiet(message.title), MOST.title, { size: jsonBytes }), { weight: "Bolder", size: "Medium" }),
        ...lines.slice(0, MOST.paragraphs).map((line) => paragraph(line)),
        ...(lines.length > MOST.paragraphs ? [paragraph("…")] : []),
      ],
      actions: links.map((link) => ({ type: "Action.OpenUrl", title: link.label, url: link.url })),
    };
    return postMessage({
      url,
      body: {
        type: "message",
        // Some workflows check their input against a schema that requires `contentUrl`.
        attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content: card }],
      },
      // The older connectors answer 200, and name the real status in the body.
      read: ({ status, body }) => ({ status: Number(/returned HTTP error ([45]\d\d)/.exec(body)?.[1] ?? status) }),
    });
  },
});
