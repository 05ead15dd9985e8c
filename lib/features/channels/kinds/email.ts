import { isIP } from "node:net";
import { z } from "zod";
import { because } from "@/lib/base/cause";
import { digest } from "@/lib/base/digest";
import { label } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import { fit, inert, inertLines, linksWithin } from "@/lib/features/channels/text";
import { NOT_LINK_LOCAL, SEND_SECONDS, transport } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { isLinkLocal } from "@/lib/platform/outgoing/link-local";
import { mailOnce } from "@/lib/platform/outgoing/mail-once";
import { MAIL_SECURITY } from "@/lib/protocol/channels";

const MOST = { subject: 200, text: 100_000, link: 4000 };

const address = label(254).pipe(z.email({ pattern: z.regexes.html5Email, ...saying(invalid("notEmail")) }));
const isHost = (host: string): boolean => /^[\w.-]+$/.test(host) || (isIP(host) === 6 && !host.includes("%"));

export const email = transport({
  settings: z
    .strictObject({
      host: label(253)
        .refine(isHost, saying(channelError("badHost")))
        .refine((host) => !isLinkLocal(host), NOT_LINK_LOCAL),
      port: z.int().min(1).max(65_535).default(587),
      security: z.enum(MAIL_SECURITY).default("starttls"),
      user: label(254).optional(),
      password: z.string().min(1).max(1000).optional(),
      from: address,
      to: z
        .array(address)
        .min(1, saying(channelError("noRecipient")))
        .max(50),
    })
    .refine(({ user, password }) => !user === !password, {
      path: ["password"],
      ...saying(channelError("userAndPassword")),
    }),
  fields: [
    { name: "host", type: "text" },
    { name: "port", type: "number", preset: "587" },
    { name: "security", type: "choice", choices: MAIL_SECURITY },
    { name: "from", type: "text" },
    { name: "user", type: "text", optional: true },
    { name: "password", type: "secret", optional: true },
    { name: "to", type: "list" },
  ],
  // With the security, because turning it off hands the password to whoever is on the way.
  host: ({ host, port, security }) => `${host}:${port} (${security})`,
  leastGapMs: 0,
  async send({ from, to, ...server }, message) {
    const links = linksWithin(message, MOST.link).map((link) => `\n\n${link.label}:\n${link.url}`);
    const title = inert(message.title);
    const text = fit(`${title}\n\n${inertLines(message)}`, MOST.text) + links.join("");
    const idOf = (name: string): string => `<${digest(name)}@${from.split("@")[1]}>`;
    const recipients = message.to ? [message.to] : to;
    const mail = {
      from: { name: "Resumegate", address: from },
      to: recipients.map((each) => ({ name: "", address: each })),
      // A reader would decode "=?" as the start of an encoded word, which can hold anything.
      subject: fit(title.replaceAll("=?", "=\u200B?"), MOST.subject),
      text: `${text}\n`,
      date: message.at,
      messageId: idOf(message.id),
      // The messages of one alert make one thread.
      references: idOf(`thread ${message.key}`),
      headers: { "Auto-Submitted": "auto-generated" },
    };
    const delivery = await mailOnce(server, mail, SEND_SECONDS);
    if (delivery.outcome === "not_accepted") {
      {
        const { status = 0, cause, statement } = delivery;
        return { outcome: status >= 500 ? "refused" : "failed", cause, statement };
      }
    }
    // Someone was not told, which must show. Another attempt would only tell the others twice.
    return delivery.rejected > 0
      ? {
          outcome: "refused",
          ...because(channelError("someRejected", { rejected: delivery.rejected, all: recipients.length })),
          final: true,
        }
      : { outcome: "sent" };
  },
});
