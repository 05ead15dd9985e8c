import { v7 as uuid } from "uuid";
import { z } from "zod";
import { prose, stageName, versionedPeriodKey } from "@/lib/base/fields";
import { resumeWayOf } from "@/lib/core/jobs/job";
import { changePeriod, gateClosed } from "@/lib/core/periods/change-period";
import { addAuditEntry, changeRow } from "@/lib/core/periods/period";
import { requireRole } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { allowsResumeFrom } from "@/lib/rules/decision/decide";
import { pulse } from "@/lib/rules/decision/freshness";
import { inheritance } from "@/lib/rules/decision/orders";
import { stageIndex } from "@/lib/rules/decision/stages";

export const resumeInput = versionedPeriodKey.extend({
  fromStage: stageName,
  reason: prose(),
  latestEnv: z.boolean().optional(),
});

export async function orderResume(
  actor: Actor,
  input: z.infer<typeof resumeInput>,
  now: Date,
): Promise<{ orderId: string }> {
  requireRole(actor, "responder");
  return changePeriod(input, now, ({ period, facts, decision }) => {
    const { stages } = facts.job;
    const fromStage = stages[stageIndex(stages, input.fromStage)]?.name ?? input.fromStage;
    if (!allowsResumeFrom(decision.gate, fromStage)) throw gateClosed(decision, `a resume from ${fromStage}`);

    const order: Order = {
      id: uuid(),
      periodId: period.row.id,
      number: period.orders.length + 1,
      status: "issued",
      via: resumeWayOf(period.job),
      fromStage,
      stages: JSON.stringify(stages),
      inherits: JSON.stringify(inheritance(stages, decision, fromStage)),
      replaces: "[]",
      repeats: JSON.stringify(decision.checklist.repeatStages),
      version: facts.version,
      pulse: pulse(decision.runs),
      laterSaved: facts.laterPeriodSaved,
      latestEnv: input.latestEnv ?? false,
      reason: input.reason,
      byId: actor.id,
      byName: actor.name,
      issuedAt: now,
      expiresAt: new Date(
        Math.min(...[...decision.checklist.items, ...decision.items].map((item) => item.lapsesAt ?? Infinity)),
      ),
      claimedAt: null,
      claimedBy: null,
      claimHash: null,
      startedAt: null,
      runId: null,
      endedAt: null,
      endCause: null,
      endNote: null,
      decline: null,
    };
    period.orders.push(order);
    period.unsaved.orders.add(order);
    changeRow(period, { handled: true });
    addAuditEntry(period, {
      actor,
      action: "resume.ordered",
      at: now,
      detail: { orderId: order.id, fromStage, reason: input.reason, latestEnv: input.latestEnv || undefined },
    });
    announce("work");
    return { orderId: order.id };
  });
}
