import { chunks, groupBy } from "@/lib/base/collections";
import { liveChannels, type LiveChannel } from "@/lib/features/channels/read-channels";
import type { Tx, Notice as NoticeRow } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, insertRows } from "@/lib/platform/database/sql";
import { personKey, newDelivery, type NewDelivery } from "./delivery";
import { quietUntil } from "./quiet-hours";
import { router, type Notice } from "./routing";

/** Longer than a message waits for others to join it. */
const HELD_UP_AFTER_MS = 60_000;

/** For alerts that need nobody any more: the reminders that quiet hours or an outage have held up are no longer true. */
export async function dropReminders(tx: Tx, keys: string[], now: Date): Promise<void> {
  if (keys.length === 0) return;
  const channels = await liveChannels();
  const quiet = channels.filter(({ rules }) => quietUntil(rules, now));
  for (const some of chunks(keys, IDS_AT_ONCE / 2)) {
    await tx.delivery.updateMany({
      where: {
        channelId: { in: channels.map(({ id }) => id) },
        status: "waiting",
        key: { in: [...some, ...some.map(personKey)] },
        event: { in: ["reminder", "escalated"] },
        foldedInto: null,
        OR: [
          { channelId: { in: quiet.map(({ id }) => id) } },
          { createdAt: { lt: new Date(now.getTime() - HELD_UP_AFTER_MS) } },
        ],
      },
      data: { status: "cancelled" },
    });
  }
}

const RAISES: Notice["event"][] = ["opened", "reminder", "escalated"];

/** For each key, the channels that were told of its alert. */
async function followersOf(tx: Tx, notices: Notice[]): Promise<Map<string, string[]>> {
  const rows = await tx.delivery.findMany({
    where: { open: true, key: { in: notices.map(({ key }) => key) } },
    select: { key: true, channelId: true },
  });
  return new Map([...groupBy(rows, ({ key }) => key)].map(([key, told]) => [key, told.map((row) => row.channelId)]));
}

function deliveryOf(notice: Notice, { id, rules }: LiveChannel, now: Date): NewDelivery {
  const { key, event, urgent, about } = notice;
  const content = { ...notice.words(rules.locale, rules.timeZone), about };
  // A long pass of the watcher keeps one `now` for all its batches, and a burst is told by when its stops were stored.
  const dueAt = new Date(Math.max(now.getTime(), Date.now()));
  return newDelivery({ channelId: id, key, event, urgent, content, dueAt }, now);
}

/**
 * Stores notices, and a message for each channel that is to hear of them, in the caller's transaction. The caller holds
 * the job's lock, which is what keeps one key's notices in order.
 */
export async function enqueue(tx: Tx, notices: Notice[], now: Date): Promise<void> {
  if (notices.length === 0) return;
  const channels = await liveChannels();
  const { channelsFor, mailerFor } = router(channels);
  const followers = await followersOf(tx, notices);
  const stored: Omit<NoticeRow, "id">[] = [];
  const deliveries: NewDelivery[] = [];
  const noLongerUnheard: string[] = [];

  for (const notice of notices) {
    const { key, event, about, person } = notice;
    const told = followers.get(key) ?? [];
    const raises = RAISES.includes(event);
    // Whatever the rules say by now, the rest of a story goes where its beginning went.
    const targets =
      raises || event === "handoff" ? channelsFor(notice) : channels.filter(({ id }) => told.includes(id));
    const own = targets.map((to) => ({ ...deliveryOf(notice, to, now), open: raises && !told.includes(to.id) }));
    if (raises) followers.set(key, [...told, ...targets.map(({ id }) => id)]);

    const mailer = person && mailerFor(notice);
    if (mailer) own.push({ ...deliveryOf(notice, mailer, now), key: personKey(key), to: person });

    deliveries.push(...own);
    const unheard = raises && own.length === 0;
    stored.push({ key, event, job: about.job, period: about.period, at: now, channels: own.length, unheard });
    if (event === "recovered" || (raises && !unheard)) noLongerUnheard.push(key);
  }

  const answered = notices.filter(({ event }) => event === "taken" || event === "recovered").map(({ key }) => key);
  await dropReminders(tx, answered, now);
  await insertRows(tx, "Notice", stored);
  await insertRows(tx, "Delivery", deliveries);
  if (noLongerUnheard.length === 0) return;
  await tx.notice.updateMany({ where: { unheard: true, key: { in: noLongerUnheard } }, data: { unheard: false } });
}
