import { v7 as uuid } from "uuid";
import { type Actor, requireRole } from "@/lib/access/actor";
import { audit } from "@/lib/audit/audit";
import { write } from "@/lib/db/database";
import { translator } from "@/lib/i18n/translator";
import { recordTest } from "@/lib/outbox/record-test";
import { findChannel } from "./find-channel";
import type { Message, SendOutcome } from "./message";
import type { ChannelRules } from "./rules";
import { sendToChannel } from "./send";

/** Goes out at once, whatever the channel's quiet hours: someone is waiting to see it. */
export async function testChannel(actor: Actor, id: string, baseUrl: string, now: Date): Promise<SendOutcome> {
  requireRole(actor, "admin");
  const channel = await findChannel(id);
  const t = translator((JSON.parse(channel.rules) as ChannelRules).locale);
  const messageId = uuid();
  const message: Message = {
    id: messageId,
    key: `test/${messageId}`,
    event: "test",
    at: now,
    urgent: false,
    title: t("channels.testMessage.title"),
    lines: [t("channels.testMessage.line", { person: actor.name, channel: channel.name })],
    link: { url: `${baseUrl}/`, label: t("channels.testMessage.link") },
    about: null,
    to: null,
  };
  const outcome = await sendToChannel(channel, message);
  await write(async (tx) => {
    await recordTest(tx, id, message, outcome, now);
    const detail = { channelId: id, name: channel.name, kind: channel.kind, ...outcome };
    await audit(tx, { actor, action: "channel.tested", at: now, detail });
  });
  return outcome;
}
