import { log } from "@/lib/base/log";
import type { LiveChannel } from "@/lib/features/channels/live-channels";
import { leastGapMs } from "@/lib/features/channels/registry";
import { read } from "@/lib/platform/database/database";
import { LEASE_MS, leaseNext, renewLease } from "./lease";
import { mark } from "./mark";
import { nextStep } from "./next-step";
import { readQueue } from "./read-queue";
import { sendOrSimplify } from "./send-or-simplify";

export interface Turn {
  attempted: boolean;
  /** How many rows it had to read. */
  waiting: number;
}

/** Leases, sends, and only then marks. A crash before the mark repeats the message, with the same ID, and loses none. */
export async function sendNext(channel: LiveChannel, clock: () => Date): Promise<Turn> {
  const idle = { attempted: false, waiting: 0 };
  if (!(await read().delivery.findFirst({ where: { channelId: channel.id, status: "waiting" }, select: { id: true } })))
    return idle;
  const state = await read().channelState.findUnique({ where: { id: channel.id } });
  if (state && state.busyUntil > clock()) return idle;
  // A look without the lease first, so that held messages cost no write.
  const queue = await readQueue(channel, state?.failures ?? 0, clock());
  const waiting = queue.waiting.length;
  if (!nextStep(queue, clock())) return { attempted: false, waiting };

  const settings = await read().channel.findFirst({ where: { id: channel.id, removedAt: null } });
  const lease = settings && (await leaseNext(channel, clock()));
  if (!lease) return idle;
  const renewing = setInterval(() => {
    renewLease(lease, clock()).catch((error: unknown) => log.error(error, "The sender could not renew its lease."));
  }, LEASE_MS / 4);
  const outcome = await sendOrSimplify(settings, lease, channel.rules.locale).finally(() => clearInterval(renewing));
  await mark(lease, outcome, leastGapMs(channel.kind), clock());
  return { attempted: true, waiting };
}
