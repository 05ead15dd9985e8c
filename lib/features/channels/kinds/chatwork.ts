import { z } from "zod";
import { label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { postMessage } from "@/lib/features/channels/post-message";
import { bytes, fit, inert, inertLines, linksWithin } from "@/lib/features/channels/text";
import { accessToken, baseAddress, originOf, transport } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";

const BASE_URL = "https://api.chatwork.com";
// Together under the limit of 65,535, whether that counts characters or bytes.
const MOST = { title: 1000, lines: 60_000, link: 4000 };
const FULL_WIDTH: Record<string, string> = { "[": "［", "]": "］" };

/** Chatwork has no escape, and each of its tags, such as [toall], is in square brackets. */
const untagged = (text: string, most: number): string =>
  fit(text, most, { escape: (sign) => FULL_WIDTH[sign] ?? sign, size: bytes });

export const chatwork = transport({
  settings: z.strictObject({
    roomId: label(20).regex(/^\d*$/, saying(channelError("badRoomId"))),
    token: accessToken,
    baseUrl: baseAddress(BASE_URL),
  }),
  fields: [
    { name: "roomId", type: "text" },
    { name: "token", type: "secret" },
    { name: "baseUrl", type: "text", preset: BASE_URL },
  ],
  host: ({ baseUrl }) => originOf(baseUrl),
  leastGapMs: 1000,
  send({ baseUrl, roomId, token }, message) {
    const links = linksWithin(message, MOST.link).map(({ url, label }) => `${untagged(label, 300)}: ${url}\n`);
    const title = untagged(inert(message.title), MOST.title);
    const foot = links.length > 0 ? `\n${links.join("")}` : "";
    const body = `[info][title]${title}[/title]${untagged(inertLines(message), MOST.lines)}${foot}[/info]`;
    return postMessage({
      url: `${baseUrl}/v2/rooms/${roomId}/messages`,
      headers: { "content-type": "application/x-www-form-urlencoded", "x-chatworktoken": token },
      body: new URLSearchParams({ body }).toString(),
      read({ status, headers, body }) {
        if (status !== 429) return {};
        // The headers are about the token's five minutes. A room has a limit of its own, over ten seconds.
        if (body.includes("per room")) return { waitSeconds: 10 };
        return { waitSeconds: Number(headers["x-ratelimit-reset"]) - Date.now() / 1000 };
      },
    });
  },
});
