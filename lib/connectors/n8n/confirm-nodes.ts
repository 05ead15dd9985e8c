import type { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { withoutAddress } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { stageNamed } from "@/lib/rules/decision/stage-graph";
import type { nodesInput } from "./inputs";
import { stageOf } from "./read-workflow";
import { leaveOneStage, rowId, lineId, saveWorkflow, stateOf, workflowView } from "./rows";
import type { WorkflowView } from "./views";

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

    const known = before.staysOneStage ? [] : job.definition.stages;
    const stages = before.line.map((node, at) => stageOf(node, kinds[at] ?? "save", stageNamed(known, node.name)));
    const { resume } = job.definition;
    job.sourceWay = "n8n";
    const next = { ...job.definition, stages, resume: resume.via === "by_hand" ? { via: "n8n" as const } : resume };
    await applyDefinition(tx, job, next, now, { confirm: true });
    const state = {
      ...(before.staysOneStage ? await leaveOneStage(tx, row, before) : before),
      confirmed: true,
      emptyIsFine,
    };
    await saveWorkflow(tx, row, state);
    const detail = { definition: withoutAddress(next), emptyIsFine };
    await audit(tx, { actor, action: "job.confirmed", at: now, job: job.name, detail });
    return workflowView(state);
  });
}
