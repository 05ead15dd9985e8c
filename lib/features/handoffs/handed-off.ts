import { findRows } from "@/lib/platform/database/sql";
import type { HandedOff } from "@/lib/protocol/periods";

/** By the period's ID: the hand-off that waits for its recipient, or by which the present assignee has the stop. */
export async function handedOff(periods: { id: string; ownerId: string | null }[]): Promise<Map<string, HandedOff>> {
  const assignees = new Map(periods.map(({ id, ownerId }) => [id, ownerId]));
  const handoffs = await findRows("Handoff", "periodId", [...assignees.keys()]);
  return new Map(
    handoffs
      .filter(
        ({ status, toId, periodId }) =>
          status === "open" || (status === "accepted" && toId === assignees.get(periodId)),
      )
      .sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime())
      .map(({ periodId, toName, status }) => [periodId, { to: toName, accepted: status === "accepted" }]),
  );
}
