import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { prose, versionedPeriodKey, stageName } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import { addAct } from "@/lib/core/periods/add-act";
import { changePeriod, gateClosed, requireStopped, type LockedPeriod } from "@/lib/core/periods/change-period";
import { askForApproval } from "@/lib/features/handoffs/approvals";
import { tellApproved, tellDeclined } from "@/lib/features/handoffs/tell";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { extentOf } from "@/lib/protocol/resume-words";
import { answerValues, hasAnswered } from "@/lib/rules/decision/blockers";

export const declineInput = versionedPeriodKey.extend({ reason: prose() });

/** The stage from which the resume would start, if this lead may rule on it. */
function stageToRuleOn({ facts, decision }: LockedPeriod, lead: Actor, wanted: Statement): string {
  if (hasAnswered(facts, lead.id)) throw new Problem("forbidden", decisionError("ownAnswers"));
  if (decision.gate.readyFrom === null) throw gateClosed(decision, wanted);
  return decision.gate.readyFrom;
}

export async function approveResume(actor: Actor, input: z.infer<typeof versionedPeriodKey>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, async (locked) => {
    const { period, facts, decision } = locked;
    const fromStage = stageToRuleOn(locked, actor, decisionError("wantedApproval"));
    const run = decision.gate.readyRun;
    addAct(period, actor, { kind: "approval", fromStage, run, answers: answerValues(decision.checklist.items) }, now);
    const extent = extentOf({ stages: facts.job.stages, run });
    if (facts.job.needsApproval && !decision.approval) await tellApproved(locked, { by: actor.name, ...extent }, now);
  });
}

export async function declineResume(actor: Actor, input: z.infer<typeof declineInput>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, async (locked) => {
    const { period, facts, decision } = locked;
    // It would look like a lock, and be none.
    if (!facts.job.needsApproval) throw new Problem("conflict", decisionError("noApprovalNeeded"));
    stageToRuleOn(locked, actor, decisionError("wantedDecline"));
    if (decision.approval)
      throw new Problem("conflict", decisionError("alreadyApproved", { name: decision.approval.by.name }));
    const { reason } = input;
    addAct(period, actor, { kind: "decline", reason }, now);
    await tellDeclined(locked, { by: actor.name, reason }, now);
  });
}

export const repeatInput = versionedPeriodKey.extend({ stage: stageName, reason: prose() });

/** The one way to do a write a second time on purpose, as when a wrong report has to be sent again. */
export async function allowRepeat(actor: Actor, input: z.infer<typeof repeatInput>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, async (locked) => {
    const { period, decision } = locked;
    const { stage, reason } = input;
    if (!decision.gate.repeatable.includes(stage)) {
      throw new Problem("gate_closed", decisionError("notRepeatable", { stage }));
    }
    addAct(period, actor, { kind: "repeat", stage, reason }, now);
    await askForApproval(locked, now);
  });
}

export const capRaiseInput = versionedPeriodKey.extend({
  cap: z.enum(["resumes", "durationSeconds", "costUsd"]),
  to: z.number().positive(),
  reason: prose(),
});

/** For this period only. */
export async function raiseCap(actor: Actor, input: z.infer<typeof capRaiseInput>, now: Date): Promise<void> {
  requireRole(actor, "lead");
  await changePeriod(input, now, ({ period, decision }) => {
    requireStopped(decision);
    const { cap, to, reason } = input;
    const { limit } = decision.caps[cap];
    if (limit === null) throw badInput(fieldError("cap", decisionError("noLimit")));
    if (to <= limit) throw badInput(fieldError("to", decisionError("limitNotRaised", { limit })));
    addAct(period, actor, { kind: "cap_raise", cap, to, reason }, now);
  });
}
