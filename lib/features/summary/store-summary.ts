import type { LiveChannel } from "@/lib/features/channels/live-channels";
import { newDelivery } from "@/lib/features/outbox/delivery";
import { dueSummary, summaryId } from "@/lib/features/outbox/due-summary";
import { read, write } from "@/lib/platform/database/database";
import { insertMissingRows } from "@/lib/platform/database/sql";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { readFacts } from "./read-facts";
import { summaryWords } from "./summary-words";

/**
 * Puts the day's summary in the outbox, if it is due and not there yet. Its ID names the channel and the day, so a
 * restart or a second server cannot add another. After days of downtime there is one, which covers them all.
 */
export async function storeSummary(channel: LiveChannel, now: Date): Promise<void> {
  const due = dueSummary(channel, now);
  if (!due) return;
  const channelId = channel.id;
  const messageId = summaryId(channel, due.day);
  if (await read().delivery.count({ where: { messageId } })) return;

  const last = await read().delivery.findFirst({ where: { channelId, event: "summary" }, orderBy: { id: "desc" } });
  const facts = await readFacts(channel, last?.createdAt ?? new Date(due.at.getTime() - DAY), now);
  const content = summaryWords(facts, due.day, channel.rules);
  const row = newDelivery({ channelId, messageId, event: "summary", content }, now);
  await write((tx) => insertMissingRows(tx, "Delivery", [row]));
}
