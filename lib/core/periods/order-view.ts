import type { PeriodKey } from "@/lib/base/fields";
import type { Order } from "@/lib/platform/database/driver";
import type { OrderView } from "@/lib/protocol/orders";

export function orderView({ job, period }: PeriodKey, order: Order): OrderView {
  const { input, artifact } = JSON.parse(order.inherits) as OrderView["inherits"];
  return {
    id: order.id,
    job,
    period,
    fromStage: order.fromStage,
    stages: JSON.parse(order.stages) as OrderView["stages"],
    inherits: { input, artifact },
    repeatStages: JSON.parse(order.repeats) as string[],
    latestEnv: order.latestEnv,
    status: order.status as OrderView["status"],
    via: order.via as OrderView["via"],
    reason: order.reason,
    by: { id: order.byId, name: order.byName },
    issuedAt: order.issuedAt.toISOString(),
    expiresAt: order.expiresAt.toISOString(),
    claimedAt: order.claimedAt?.toISOString() ?? null,
    claimedBy: order.claimedBy,
    startedAt: order.startedAt?.toISOString() ?? null,
    runId: order.runId,
    endedAt: order.endedAt?.toISOString() ?? null,
    endCause: order.endCause as OrderView["endCause"],
    endNote: order.endNote,
    decline: JSON.parse(order.decline ?? "null") as OrderView["decline"],
  };
}
