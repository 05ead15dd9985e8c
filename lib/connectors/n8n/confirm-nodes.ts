import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { identifier } from "@/lib/base/fields";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { withoutAddress } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { STAGE_KINDS, type Stage } from "@/lib/rules/decision/stages";
import { rowId, lineId, saveWorkflow, stateOf, workflowView } from "./rows";
import type { WorkflowView } from "./views";

export const nodesInput = z.strictObject({
  /** Names the line that the person looked at. */
  line: identifier,
  /** One for each node, in order. */
  kinds: z.array(z.enum(STAGE_KINDS)).max(100),
  emptyIsFine: z.boolean().default(false),
});

/** A person says which nodes write. That confirms the job, and from then on its resume is n8n's retry. */
export async function confirmNodes(
  actor: Actor,
  name: string,
  { line, kinds, emptyIsFine }: z.output<typeof nodesInput>,
  now: Date,
): Promise<WorkflowView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    const row = await tx.n8nWorkflow.findUnique({ where: { id: rowId(job.sourceId ?? "", job.sourceKey ?? "") } });
    if (!row) throw new Problem("not_found", sourceError("n8nNotWorkflow", { job: job.name }));
    const before = stateOf(row);
    if (!before.line) throw new Problem("conflict", sourceError("n8nNotLinear"));
    if (lineId(before.line) !== line) throw new Problem("out_of_date", sourceError("n8nChanged"));
    if (kinds.length !== before.line.length)
      throw badInput(fieldError("kinds", sourceError("n8nKinds", { count: before.line.length })));

    const stages = before.line.map(({ name }, at): Stage => {
      const stage = { name, kind: kinds[at] ?? "save" };
      // With its mark as safe to repeat, where it has one.
      return job.definition.stages.find(({ name, kind }) => isDeepStrictEqual({ name, kind }, stage)) ?? stage;
    });
    const { resume } = job.definition;
    job.sourceWay = "n8n";
    const next = { ...job.definition, stages, resume: resume.via === "by_hand" ? { via: "n8n" as const } : resume };
    await applyDefinition(tx, job, next, now, { confirm: true });
    const state = { ...before, confirmed: true, emptyIsFine };
    await saveWorkflow(tx, row, state);
    const detail = { definition: withoutAddress(next), emptyIsFine };
    await audit(tx, { actor, action: "job.confirmed", at: now, job: job.name, detail });
    return workflowView(state);
  });
}
