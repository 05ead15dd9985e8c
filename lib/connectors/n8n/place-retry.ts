import type { Job } from "@/lib/core/jobs/job";
import { wayOfOrder } from "@/lib/core/jobs/ways";
import { runLookup } from "@/lib/core/records/place-records";
import type { N8nExecution, Order, Tx } from "@/lib/platform/database/driver";
import { isWriting } from "@/lib/rules/decision/stages";

export interface Place extends Pick<N8nExecution, "runId" | "doubt"> {
  period?: string;
  orderId?: string;
}

/** The two clocks may differ. */
const CLOCK_SLACK_MS = 60_000;

function awaitsRun(order: Order, startedAt: Date): boolean {
  const waiting = wayOfOrder(order).sent
    ? order.claimedAt && ["claimed", "unknown"].includes(order.status)
    : order.status === "issued";
  return !!waiting && order.runId === null && startedAt.getTime() >= order.issuedAt.getTime() - CLOCK_SLACK_MS;
}

/**
 * A retry belongs to the period of what it retries, whenever it runs. It is a new run where it carries out an order,
 * and where it is a second retry, which then shows as a duplicate. Otherwise it continues the run: as one of its own,
 * it would seem to have done again the nodes that it only took over.
 */
export async function placeRetry(
  tx: Tx,
  job: Job,
  parent: N8nExecution,
  { id, startedAt }: { id: number; startedAt: Date },
): Promise<Place> {
  if (parent.runId === null) return { runId: null, doubt: null };
  const run = await tx.run.findFirst({
    where: { lookup: runLookup(job, parent.runId) },
    orderBy: { id: "desc" },
    select: { period: { select: { name: true, orders: { orderBy: { number: "desc" }, take: 1 } } } },
  });
  const own = { runId: String(id), period: run?.period.name, doubt: null };
  if (parent.retried) return own;

  const [order] = run?.period.orders ?? [];
  if (order && awaitsRun(order, startedAt)) {
    const elsewhere = parent.failedStage !== null && parent.failedStage !== order.fromStage;
    const doubt = `The order was to start at "${order.fromStage}", but n8n's retry started at "${parent.failedStage}".`;
    return { ...own, orderId: order.id, doubt: elsewhere ? doubt : null };
  }
  const stage = job.definition.stages.find(({ name }) => name === parent.failedStage);
  const harmless = stage && (!isWriting(stage) || stage.repeatSafe);
  const doubt = "It was retried in n8n, and succeeded. The node that had failed may have written twice.";
  return { runId: parent.runId, doubt: parent.doubt ?? (harmless ? null : doubt) };
}
