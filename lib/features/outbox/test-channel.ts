import { v7 as uuid } from "uuid";
import { findChannel } from "@/lib/features/channels/find-channel";
import { sendToChannel } from "@/lib/features/channels/send";
import { translator } from "@/lib/i18n/translator";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { ChannelRules } from "@/lib/protocol/channel-rules";
import type { Message, SendOutcome } from "@/lib/protocol/message";
import { recordTest } from "./record-test";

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
