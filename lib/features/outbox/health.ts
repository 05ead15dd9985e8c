import { because, readStatement } from "@/lib/base/cause";
import type { Statement } from "@/lib/base/statement";
import { liveChannels, type LiveChannel } from "@/lib/features/channels/read-channels";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { horizon, isRecent } from "@/lib/platform/database/clock-skew";
import { read } from "@/lib/platform/database/database";
import type { ChannelState } from "@/lib/platform/database/driver";
import type { PartHealth } from "@/lib/protocol/health";
import { quietUntil } from "./quiet-hours";
import { dueSummary, summaryId } from "./summary-times";

const SENDER_STALE_AFTER_MS = 20_000;
const OVERDUE_AFTER_MS = 300_000;
const MOST_NAMED = 3;
const MOST_READ = 100;

async function senderPart(now: Date): Promise<PartHealth> {
  const pass = await read().senderPass.findUnique({ where: { id: 1 } });
  if (!pass) return { kind: "sender", name: null, status: "unknown", at: null, cause: null };
  const fresh = isRecent(pass.at, now, SENDER_STALE_AFTER_MS);
  const why = fresh ? { cause: null } : because(channelError("nobodySends"));
  return { kind: "sender", name: null, status: fresh ? "ok" : "error", at: pass.at.toISOString(), ...why };
}

/** A channel is stale when something should have reached it a while ago, and nothing has since. */
async function staleness(channel: LiveChannel, okAt: Date | null, now: Date): Promise<Statement | null> {
  const before = new Date(now.getTime() - OVERDUE_AFTER_MS);
  if (okAt && isRecent(okAt, now, OVERDUE_AFTER_MS)) return null;
  const summary = dueSummary(channel, before);
  if (summary && (okAt ?? 0) < summary.at && !(await summaryWasSent(channel, summary.day))) {
    return channelError("summaryOverdue");
  }
  if (quietUntil(channel.rules, now) || quietUntil(channel.rules, before)) return null;
  const overdue = await read().delivery.findFirst({
    // A burst's recoveries wait for each other on purpose.
    where: {
      channelId: channel.id,
      status: "waiting",
      event: { not: "recovered" },
      OR: [{ dueAt: { lt: before } }, { createdAt: { gt: horizon(now) } }],
    },
    select: { id: true },
  });
  return overdue && channelError("messageOverdue");
}

async function summaryWasSent(channel: LiveChannel, day: string): Promise<boolean> {
  return (await read().delivery.count({ where: { messageId: summaryId(channel, day), status: "sent" } })) > 0;
}

async function channelPart(channel: LiveChannel, state: ChannelState | undefined, now: Date): Promise<PartHealth> {
  const okAt = state?.okAt ?? null;
  const why = state?.cause ? (readStatement(state.statement) ?? state.cause) : await staleness(channel, okAt, now);
  const part = { kind: "channel", name: channel.name, at: okAt?.toISOString() ?? null } as const;
  return why
    ? { ...part, status: "error", ...because(why) }
    : { ...part, status: okAt ? "ok" : "unknown", cause: null };
}

/** A part with no name stands for the channel that is missing. With no channels at all, that may well be a choice. */
async function unheardPart(anyChannel: boolean): Promise<PartHealth[]> {
  const rows = await read().notice.findMany({ where: { unheard: true }, select: { job: true }, take: MOST_READ });
  if (rows.length === 0) return [];
  const jobs = [...new Set(rows.map(({ job }) => job))];
  const named = { jobs: jobs.slice(0, MOST_NAMED).join(", ") };
  const why = because(channelError(jobs.length > MOST_NAMED ? "unroutedAndMore" : "unrouted", named));
  return [{ kind: "channel", name: null, status: anyChannel ? "error" : "unknown", at: null, ...why }];
}

/** The sender, and each channel. It is read from the database, so every server says the same. */
export async function outboxHealth(now: Date): Promise<PartHealth[]> {
  const channels = await liveChannels();
  const states = new Map((await read().channelState.findMany()).map((state) => [state.id, state]));
  return [
    await senderPart(now),
    ...(await Promise.all(channels.map((channel) => channelPart(channel, states.get(channel.id), now)))),
    ...(await unheardPart(channels.length > 0)),
  ];
}
