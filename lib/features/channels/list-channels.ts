import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Channel } from "@/lib/platform/database/driver";
import type { ChannelRules } from "@/lib/protocol/channel-rules";
import type { ChannelView } from "@/lib/protocol/channels";
import { findChannel } from "./find-channel";
import { transportOf, type ChannelKind } from "./registry";
import { storedSettings } from "./stored-settings";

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
