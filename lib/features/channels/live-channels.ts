import { read } from "@/lib/platform/database/database";
import type { ChannelRules } from "@/lib/protocol/channel-rules";
import type { ChannelKind } from "./registry";

export interface LiveChannel {
  id: string;
  name: string;
  kind: ChannelKind;
  rules: ChannelRules;
  createdAt: Date;
}

/** Oldest first, and with no address or secret. One statement. */
export async function liveChannels(): Promise<LiveChannel[]> {
  const rows = await read().channel.findMany({
    where: { removedAt: null },
    select: { id: true, name: true, kind: true, rules: true, createdAt: true },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => ({ ...row, kind: row.kind as ChannelKind, rules: JSON.parse(row.rules) as ChannelRules }));
}
