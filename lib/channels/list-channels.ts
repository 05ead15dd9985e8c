import { type Actor, requireRole } from "@/lib/access/actor";
import { read } from "@/lib/db/database";
import type { Channel } from "@/lib/db/driver";
import { findChannel } from "./find-channel";
import { type ChannelKind, transportOf } from "./registry";
import type { ChannelRules } from "./rules";
import { storedSettings } from "./stored-settings";
import type { ChannelView } from "./views";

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
