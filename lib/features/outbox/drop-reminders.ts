import { chunks } from "@/lib/base/collections";
import { liveChannels } from "@/lib/features/channels/live-channels";
import type { Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import { personKey } from "./delivery";
import { quietUntil } from "./quiet-hours";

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
