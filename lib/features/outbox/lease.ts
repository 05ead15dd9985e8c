import { randomUUID } from "node:crypto";
import { ensureState } from "@/lib/features/channels/channel-state";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { tracksIncidents } from "@/lib/features/channels/registry";
import { read, write } from "@/lib/platform/database/database";
import type { Delivery, Tx, ChannelState } from "@/lib/platform/database/driver";
import type { Message } from "@/lib/protocol/channels";
import { combineDeliveries } from "./combine-deliveries";
import { keepsIncidents, messageOf } from "./delivery";
import { nextStep, type Queue } from "./next-step";
import { quietUntil } from "./quiet-hours";

/**
 * Whether this message calls for a person under a key whose incident may be acknowledged, and so would page nobody.
 * People also acknowledge in the service itself, unseen, so every new stop counts.
 */
export async function pagesAgain(tx: Tx, { id, channelId, key, messageId, event, open }: Delivery): Promise<boolean> {
  if (open || key === messageId) return false;
  if (event === "opened" || event === "burst") return true;
  if (event !== "reminder" && event !== "escalated") return false;
  const last = await tx.delivery.findFirst({
    where: { channelId, status: "sent", id: { lt: id }, key },
    orderBy: { id: "desc" },
    select: { event: true },
  });
  return last?.event === "taken";
}

export async function readQueue(channel: LiveChannel, failures: number, now: Date): Promise<Queue> {
  const channelId = channel.id;
  const waiting = await read().delivery.findMany({
    where: { channelId, status: "waiting" },
    omit: { content: true, channelId: true, status: true, cause: true, statement: true, createdAt: true, sentAt: true },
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

/** Short, and renewed while a send lasts, so that a crash holds a channel up only briefly. */
export const LEASE_MS = 10_000;

export interface Lease {
  id: string;
  /** Both as they were before this attempt. */
  state: ChannelState;
  row: Delivery;
  message: Message;
}

const leaseEnd = (now: Date): Date => new Date(now.getTime() + LEASE_MS);

/** The whole channel is leased, not one message: that keeps its order and its rate, however many servers send. */
export function leaseNext(channel: LiveChannel, now: Date): Promise<Lease | null> {
  return write(async (tx) => {
    const id = randomUUID();
    await ensureState(tx, channel.id);
    const [state] = await tx.channelState.updateManyAndReturn({
      where: { id: channel.id, busyUntil: { lte: now } },
      data: { leaseId: id, busyUntil: leaseEnd(now) },
    });
    if (!state) return null;

    const step = nextStep(await readQueue(channel, state.failures, now), now);
    if (!step) {
      await tx.channelState.update({ where: { id: channel.id }, data: { leaseId: null, busyUntil: now } });
      return null;
    }
    const row = step.fold
      ? await combineDeliveries(tx, channel, step, now)
      : await tx.delivery.findUniqueOrThrow({ where: { id: step.rows[0].id } });
    await tx.delivery.update({ where: { id: row.id }, data: { attempts: { increment: 1 }, triedAt: now } });
    const message = messageOf(row, step.fold ? row.key : step.key);
    if (tracksIncidents(channel.kind)) message.pagesAgain = await pagesAgain(tx, row);
    return { id, state, row, message };
  });
}

export async function renewLease({ id, row }: Lease, now: Date): Promise<void> {
  await write((tx) =>
    tx.channelState.updateMany({ where: { id: row.channelId, leaseId: id }, data: { busyUntil: leaseEnd(now) } }),
  );
}
