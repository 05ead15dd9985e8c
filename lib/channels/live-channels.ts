import { read } from "@/lib/db/database";
import type { ChannelKind } from "./registry";
import type { ChannelRules } from "./rules";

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
