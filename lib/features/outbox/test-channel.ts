import { v7 as uuid } from "uuid";
import { storedCause } from "@/lib/base/cause";
import { ensureState, retryNow } from "@/lib/features/channels/channel-state";
import { findChannel } from "@/lib/features/channels/read-channels";
import { sendToChannel } from "@/lib/features/channels/send";
import { translator } from "@/lib/i18n/translator";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { Message, SendOutcome, ChannelRules } from "@/lib/protocol/channels";
import { newDelivery } from "./delivery";

/** Puts a test in the channel's history and health. It is never retried; one that arrives sets waiting messages going. */
async function recordTest(
  tx: Tx,
  channelId: string,
  { title, lines, about, to }: Message,
  outcome: SendOutcome,
  now: Date,
): Promise<void> {
  const sent = outcome.outcome === "sent";
  const cause = storedCause(sent ? null : outcome);
  const result = sent ? { status: "sent", sentAt: now } : { status: "failed", ...cause };
  const content = { title, lines, about, link: null };
  await ensureState(tx, channelId);
  await tx.channelState.update({
    where: { id: channelId },
    data: sent ? { failures: 0, okAt: now, ...cause } : cause,
  });
  await tx.delivery.create({
    data: newDelivery({ channelId, event: "test", content, to, attempts: 1, triedAt: now, ...result }, now),
  });
  if (sent) await retryNow(tx, channelId, now);
}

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
    const detail = { channelId: id, name: channel.name, kind: channel.kind, ...outcome, statement: undefined };
    await audit(tx, { actor, action: "channel.tested", at: now, detail });
  });
  return outcome;
}
