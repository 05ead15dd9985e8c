import { read, write } from "@/lib/platform/database/database";

const BATCH = 200;
const ENDED = ["sent", "failed", "cancelled"];

/** Removes one batch of messages whose story ended before `before`. Gives the ID to go on after, or null at the end. */
export async function removeDeliveries(after: number, before: Date): Promise<number | null> {
  const found = await read().delivery.findMany({
    where: { id: { gt: after } },
    orderBy: { id: "asc" },
    take: BATCH,
    select: { id: true, createdAt: true, dueAt: true, open: true, status: true },
  });
  // An open one says where its alert's recovery has to go.
  const ended = found.filter(
    ({ open, status, createdAt, dueAt }) => !open && ENDED.includes(status) && createdAt < before && dueAt < before,
  );
  if (ended.length > 0)
    await write((tx) => tx.delivery.deleteMany({ where: { id: { in: ended.map(({ id }) => id) } } }));
  // IDs grow with time, so the first young one ends the search.
  const last = found[BATCH - 1];
  return last && last.createdAt < before ? last.id : null;
}
