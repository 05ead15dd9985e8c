import type { Delivery, Tx } from "@/lib/platform/database/driver";

/**
 * Whether this message calls for a person under a key whose incident may be acknowledged, and so would page nobody.
 * People also acknowledge in the service itself, unseen, so every new stop counts.
 */
export async function pagesAgain(tx: Tx, { id, channelId, key, messageId, event, open }: Delivery): Promise<boolean> {
  if (open || key === messageId) return false;
  if (event === "opened" || event === "burst") return true;
  if (event !== "reminder" && event !== "escalated") return false;
  const last = await tx.delivery.findFirst({
    where: { channelId, status: "sent", id: { lt: id }, key },
    orderBy: { id: "desc" },
    select: { event: true },
  });
  return last?.event === "taken";
}
