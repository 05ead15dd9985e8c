import type { LiveChannel } from "@/lib/features/channels/live-channels";
import { tracksIncidents } from "@/lib/features/channels/registry";
import { read } from "@/lib/platform/database/database";
import { keepsIncidents } from "./delivery";
import type { Queue } from "./next-step";
import { quietUntil } from "./quiet-hours";

export async function readQueue(channel: LiveChannel, failures: number, now: Date): Promise<Queue> {
  const channelId = channel.id;
  const waiting = await read().delivery.findMany({
    where: { channelId, status: "waiting" },
    omit: { content: true, channelId: true, status: true, cause: true, createdAt: true, sentAt: true },
    orderBy: { id: "asc" },
  });
  const members = waiting.some(({ open }) => !open)
    ? await read().delivery.findMany({
        where: { open: true, channelId, foldedInto: { not: null } },
        select: { key: true, foldedInto: true },
      })
    : [];
  return {
    waiting,
    burstOf: new Map(members.flatMap(({ key, foldedInto }) => (foldedInto ? [[key, foldedInto]] : []))),
    keepsIncidents: keepsIncidents(channel),
    pagesByItself: tracksIncidents(channel.kind),
    quiet: quietUntil(channel.rules, now) !== null,
    failing: failures > 0,
  };
}
