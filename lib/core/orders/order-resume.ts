import { v7 as uuid } from "uuid";
import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { prose, stageName, versionedPeriodKey } from "@/lib/base/fields";
import { resumeWayOf } from "@/lib/core/jobs/job";
import { changePeriod, gateClosed, type LockedPeriod } from "@/lib/core/periods/change-period";
import { addAuditEntry, changeRow } from "@/lib/core/periods/period";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { startFrom } from "@/lib/rules/decision/decide";
import { pulse } from "@/lib/rules/decision/freshness";
import { inheritance } from "@/lib/rules/decision/orders";
import { stageNamed } from "@/lib/rules/decision/stage-graph";
import { MOST_STAGES } from "@/lib/rules/decision/stages";

export const resumeInput = versionedPeriodKey.extend({
  fromStage: stageName,
  /** The stages that the caller expects to run. Another person's answer can change them without changing the first. */
  run: z.array(stageName).max(MOST_STAGES).optional(),
  reason: prose(),
  latestEnv: z.boolean().optional(),
});

export async function orderResume(
  actor: Actor,
  input: z.infer<typeof resumeInput>,
  now: Date,
): Promise<{ orderId: string }> {
  requireRole(actor, "responder");
  return { orderId: await changePeriod(input, now, (locked) => issueOrder(locked, actor, input, now)) };
}

interface FromPlan {
  planId?: string;
  /** A person has said in advance that it harms no later period. */
  newerSafe?: boolean;
  /** When the shared answers lapse. */
  expiresAt?: Date;
}

/** The one way to an order, for a person's own resume and for a plan's step. Gives its ID. */
export function issueOrder(
  { period, facts, decision }: LockedPeriod,
  actor: Actor,
  input: Pick<z.infer<typeof resumeInput>, "fromStage" | "run" | "reason" | "latestEnv"> & FromPlan,
  now: Date,
): string {
  const { stages } = facts.job;
  const ownName = (name: string): string => stageNamed(stages, name)?.name ?? name;
  const fromStage = ownName(input.fromStage);
  const { run } = startFrom(decision.gate, fromStage) ?? {};
  if (!run) throw gateClosed(decision, decisionError("wantedResume", { stage: fromStage }));
  const expected = new Set(input.run?.map(ownName) ?? run);
  if (expected.size !== run.length || !run.every((name) => expected.has(name)))
    throw new Problem("out_of_date", jobError("otherStagesRun", { stages: run.join(", ") }));

  const order: Order = {
    id: uuid(),
    periodId: period.row.id,
    number: period.orders.length + 1,
    status: "issued",
    via: resumeWayOf(period.job),
    fromStage,
    stages: JSON.stringify(stages),
    inherits: JSON.stringify(inheritance(stages, decision, run)),
    replaces: "[]",
    repeats: JSON.stringify(decision.checklist.repeatStages),
    version: facts.version,
    pulse: pulse(decision.runs),
    laterSaved: facts.laterPeriodSaved || !!input.newerSafe,
    latestEnv: input.latestEnv ?? false,
    reason: input.reason,
    byId: actor.id,
    byName: actor.name,
    issuedAt: now,
    expiresAt:
      input.expiresAt ??
      new Date(Math.min(...[...decision.checklist.items, ...decision.items].map((item) => item.lapsesAt ?? Infinity))),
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
  changeRow(period, { handled: true, planId: null });
  addAuditEntry(period, {
    actor,
    action: "resume.ordered",
    at: now,
    detail: {
      orderId: order.id,
      fromStage,
      run,
      reason: input.reason,
      latestEnv: input.latestEnv || undefined,
      planId: input.planId,
    },
  });
  announce("work");
  return order.id;
}
