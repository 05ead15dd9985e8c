import { setTimeout } from "node:timers/promises";
import { storedCause, type Cause } from "@/lib/base/cause";
import { log } from "@/lib/base/log";
import { publicUrl } from "@/lib/base/public-url";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { leastGapMs } from "@/lib/features/channels/registry";
import { sendToChannel } from "@/lib/features/channels/send";
import type { Locale } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { write, read } from "@/lib/platform/database/database";
import type { Channel, ChannelState, Delivery } from "@/lib/platform/database/driver";
import type { Message, SendOutcome } from "@/lib/protocol/channels";
import { closeAlerts } from "./combine-deliveries";
import { LEASE_MS, leaseNext, renewLease, readQueue, type Lease } from "./lease";
import { nextStep } from "./next-step";

const MOST_REFUSALS = 3;

/** `simplifiedFor` is why the whole message was refused, where a plainer one arrived in its place. */
export type Attempt = SendOutcome & { simplifiedFor?: Cause };

/** The second holds none of a job's text, because the title and the link both name the job. */
function plainerForms(message: Message, locale: Locale): Message[] {
  const t = translator(locale);
  const front = { url: `${publicUrl.value}/`, label: t("digests.openTriage") };
  return [
    { ...message, lines: [], runbook: undefined },
    { ...message, lines: [], runbook: undefined, title: t("digests.refused"), link: front },
  ];
}

const isRefused = (outcome: SendOutcome): outcome is Extract<SendOutcome, { outcome: "refused" }> =>
  outcome.outcome === "refused" && !outcome.final;

/** The whole message always goes first: the refusals may have been the fault of settings that are now fixed. */
async function sendOrSimplify(channel: Channel, { message, row }: Lease, locale: Locale): Promise<Attempt> {
  const whole = await sendToChannel(channel, message);
  if (!isRefused(whole) || row.attempts + 1 < MOST_REFUSALS) return whole;
  for (const plainer of plainerForms(message, locale)) {
    await setTimeout(leastGapMs(channel.kind));
    const outcome = await sendToChannel(channel, plainer);
    if (!isRefused(outcome)) return { ...outcome, simplifiedFor: whole };
  }
  return whole;
}

const BACK_OFF_MS = { first: 1000, longest: 60_000, refused: 300_000, longestAsked: 3_600_000 };
/** Being asked to slow down is no fault until it goes on. */
const TOLERATED_ASKS = 2;

const after = (now: Date, ms: number): Date => new Date(now.getTime() + ms);

function stateAfter({ state }: Lease, outcome: SendOutcome, gapMs: number, now: Date): Partial<ChannelState> {
  if (outcome.outcome === "sent") return { failures: 0, ...storedCause(null), okAt: now, busyUntil: after(now, gapMs) };
  const askedSeconds = outcome.outcome === "failed" ? outcome.retryAfterSeconds : undefined;
  const asked = Math.min((askedSeconds || 0) * 1000, BACK_OFF_MS.longestAsked);
  const backOff = Math.min(BACK_OFF_MS.first * 2 ** state.failures, BACK_OFF_MS.longest);
  return {
    failures: state.failures + 1,
    ...(askedSeconds !== undefined && state.failures < TOLERATED_ASKS ? {} : storedCause(outcome)),
    busyUntil: after(now, Math.max(asked, backOff, gapMs)),
  };
}

function rowAfter({ row, state }: Lease, outcome: Attempt, now: Date): Partial<Delivery> {
  if (outcome.outcome === "sent") return { status: "sent", sentAt: now, ...storedCause(outcome.simplifiedFor) };
  if (outcome.outcome === "failed") return storedCause(outcome);
  if (outcome.final) return { status: "failed", ...storedCause(outcome) };
  // Only a channel that has taken another message since the last refusal shows that the fault is this message's own.
  const othersArrive = state.okAt !== null && row.triedAt !== null && state.okAt > row.triedAt;
  return othersArrive && row.attempts + 1 >= MOST_REFUSALS
    ? { status: "failed", ...storedCause(outcome) }
    : { ...storedCause(outcome), dueAt: after(now, BACK_OFF_MS.refused) };
}

/** Records an attempt's outcome and gives the lease back. */
export function recordAttempt(lease: Lease, outcome: Attempt, gapMs: number, now: Date): Promise<void> {
  const { row } = lease;
  return write(async (tx) => {
    const { count: stillHeld } = await tx.channelState.updateMany({
      where: { id: row.channelId, leaseId: lease.id },
      data: { ...stateAfter(lease, outcome, gapMs, now), leaseId: null },
    });
    if (!stillHeld && outcome.outcome !== "sent") return;
    const data = rowAfter(lease, outcome, now);
    await tx.delivery.update({ where: { id: row.id }, data });
    await tx.delivery.updateMany({ where: { foldedInto: row.messageId }, data });
    if (data.status && row.event === "recovered") await closeAlerts(tx, row.channelId, [row]);
  });
}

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
  await recordAttempt(lease, outcome, leastGapMs(channel.kind), clock());
  return { attempted: true, waiting };
}
