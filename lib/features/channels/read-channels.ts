import { Problem } from "@/lib/base/errors";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Channel, Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { ChannelRules, ChannelView, ChannelKind } from "@/lib/protocol/channels";
import { transportOf } from "./registry";
import { storedSettings } from "./stored-settings";

export async function findChannel(id: string): Promise<Channel> {
  const channel = await read().channel.findFirst({ where: { id, removedAt: null } });
  if (!channel) throw new Problem("not_found", channelError("noChannel"));
  return channel;
}

/** One at a time, so that two changes cannot join one's host to the other's secret. */
export function changeChannels<Result>(change: (tx: Tx) => Promise<Result>): Promise<Result> {
  return write(async (tx) => {
    await driver().lockName(tx, "channels");
    return change(tx);
  });
}

export function channelView(channel: Channel): ChannelView {
  const [transport, stored] = [transportOf(channel.kind), storedSettings(channel)];
  const given = transport.fields.filter(({ name }) => stored?.[name] !== undefined);
  const shown = given.filter(({ type }) => type !== "secret");
  return {
    id: channel.id,
    name: channel.name,
    kind: channel.kind as ChannelKind,
    rules: JSON.parse(channel.rules) as ChannelRules,
    createdAt: channel.createdAt.toISOString(),
    host: stored && transport.host(stored),
    settings: Object.fromEntries(shown.map(({ name }) => [name, stored?.[name]])),
    secrets: given.filter(({ type }) => type === "secret").map(({ name }) => name),
  };
}

export async function listChannels(actor: Actor): Promise<ChannelView[]> {
  requireRole(actor, "admin");
  return (await read().channel.findMany({ where: { removedAt: null }, orderBy: { id: "asc" } })).map(channelView);
}

export async function readChannel(actor: Actor, id: string): Promise<ChannelView> {
  requireRole(actor, "admin");
  return channelView(await findChannel(id));
}

export interface LiveChannel {
  id: string;
  name: string;
  kind: ChannelKind;
  rules: ChannelRules;
  createdAt: Date;
}

/** Oldest first, and with no address or secret. One statement. */
export async function hasChannel(): Promise<boolean> {
  return (await query(`SELECT "id" FROM "Channel" WHERE "removedAt" IS NULL LIMIT 1`)).length > 0;
}

export async function liveChannels(): Promise<LiveChannel[]> {
  const rows = await read().channel.findMany({
    where: { removedAt: null },
    select: { id: true, name: true, kind: true, rules: true, createdAt: true },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => ({ ...row, kind: row.kind as ChannelKind, rules: JSON.parse(row.rules) as ChannelRules }));
}
