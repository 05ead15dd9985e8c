import { Problem } from "@/lib/base/errors";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Channel, Tx } from "@/lib/platform/database/driver";

export async function findChannel(id: string): Promise<Channel> {
  const channel = await read().channel.findFirst({ where: { id, removedAt: null } });
  if (!channel) throw new Problem("not_found", "There is no such channel.");
  return channel;
}

/** One at a time, so that two changes cannot join one's host to the other's secret. */
export function changeChannels<Result>(change: (tx: Tx) => Promise<Result>): Promise<Result> {
  return write(async (tx) => {
    await driver().lockName(tx, "channels");
    return change(tx);
  });
}
