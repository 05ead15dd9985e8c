import { isDeepStrictEqual } from "node:util";
import { jobName } from "@/lib/base/fields";
import { fitName } from "@/lib/connectors/framework/fit-name";
import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { withoutAddress, type Job } from "@/lib/core/jobs/job";
import { audit } from "@/lib/platform/audit/audit";
import type { N8nWorkflow, Source, Tx } from "@/lib/platform/database/driver";
import type { Stage } from "@/lib/rules/decision/stages";
import type { Schedule } from "@/lib/rules/schedule/types";
import { ONE_STAGE, readLine, readSchedule, stageOf, type LineNode } from "./read-workflow";
import type { Workflow } from "./replies";
import { leaveOneStage, rowId, saveWorkflow, stateOf, type WorkflowState } from "./rows";

interface Reading {
  workflows: Workflow[];
  /** The IDs of those with executions to store. */
  ran: Set<string>;
  timeZone: string;
}

/** The two clocks may differ, and news that is taken for history pages nobody. */
const CLOCK_SLACK_MS = 600_000;

const watchable = (schedule: WorkflowState["schedule"] = null): Schedule | null =>
  typeof schedule === "string" ? null : schedule;

/** A node counts as writing, unless it is just as it was when its stage was given another kind. */
function stagesOf(line: LineNode[] | null, before: LineNode[], job: Job): Stage[] {
  const isUnchanged = ({ name, digest }: LineNode): boolean =>
    before.some((each) => each.name === name && each.digest === digest);
  const stages = line?.map((node) => {
    const kept = isUnchanged(node) ? job.definition.stages.find(({ name }) => name === node.name) : undefined;
    return stageOf(node, kept?.kind ?? "save", kept);
  });
  return stages ?? ONE_STAGE;
}

function nextState(workflow: Workflow, before: WorkflowState | undefined, timeZone: string, now: Date): WorkflowState {
  const { active, settings } = workflow;
  const { triggers, nodes } = readLine({ ...(workflow.activeVersion ?? workflow), settings });
  const sameLine = isDeepStrictEqual(before?.line, nodes);
  return {
    ...before,
    active,
    line: nodes,
    confirmed: sameLine && !!before?.confirmed,
    emptyIsFine: before?.emptyIsFine ?? false,
    // Switching it off, which n8n also does by itself, must not silence it: only a person's pause does.
    schedule: active ? readSchedule(triggers, settings, timeZone, now) : (before?.schedule ?? null),
    fromEditor: before?.fromEditor ?? [],
  };
}

/** Only what has changed in n8n is sent on, so that a person's own settings of the job stay. */
async function link(
  tx: Tx,
  source: Source,
  workflow: Workflow,
  { row, found }: { row: N8nWorkflow | undefined; found: WorkflowState },
  now: Date,
): Promise<N8nWorkflow> {
  const [before, actor] = [row && stateOf(row), actorOf(source)];
  const schedule = watchable(found.schedule);
  const job = await linkJob(
    tx,
    source,
    {
      key: workflow.id,
      name: jobName.safeParse(fitName(workflow.name, 200)).data ?? workflow.id,
      way: found.confirmed ? "n8n" : "by_hand",
      definition: isDeepStrictEqual(watchable(before?.schedule), schedule) ? {} : { schedule },
    },
    actor,
    now,
  );
  const edited = !row || !isDeepStrictEqual(before?.line, found.line);
  const wasOneStage = !!before && (!before.line || !!before.staysOneStage);
  // What a person has said of the one stage, such as that it is safe to run again, holds until they confirm the nodes.
  const staysOneStage = wasOneStage && (job.confirmed || !found.line);
  let state = found;
  if (row && wasOneStage) state = staysOneStage ? { ...found, staysOneStage } : await leaveOneStage(tx, row, found);
  const stages = edited && !staysOneStage ? stagesOf(found.line, before?.line ?? [], job) : job.definition.stages;
  // It does not wait for a person, as a token's change would: what is new can only count as writing.
  if (!isDeepStrictEqual(stages, job.definition.stages)) {
    await applyDefinition(tx, job, { ...job.definition, stages }, now);
    const detail = { definition: withoutAddress(job.definition) };
    await audit(tx, { actor, action: "job.defined", at: now, job: job.name, detail });
  }
  const ids = { id: rowId(source.id, workflow.id), sourceId: source.id, jobId: job.id };
  const editedAt = edited ? (workflow.activeVersion?.createdAt ?? workflow.updatedAt) : row.editedAt;
  const watchedFrom = row?.watchedFrom ?? new Date((source.syncedAt ?? now).getTime() - CLOCK_SLACK_MS);
  return saveWorkflow(tx, { ...ids, editedAt, watchedFrom }, state);
}

/** Makes a job of each workflow that is active or has run. Gives all of the source's workflows, by row ID. */
export async function linkWorkflows(
  tx: Tx,
  source: Source,
  { workflows, ran, timeZone }: Reading,
  now: Date,
): Promise<Map<string, N8nWorkflow>> {
  const stored = await tx.n8nWorkflow.findMany({ where: { sourceId: source.id } });
  const rows = new Map(stored.map((row) => [row.id, row]));
  for (const workflow of workflows) {
    const row = rows.get(rowId(source.id, workflow.id));
    if (!row && !workflow.active && !ran.has(workflow.id)) continue;
    const found = nextState(workflow, row && stateOf(row), timeZone, now);
    if (row && isDeepStrictEqual(stateOf(row), found)) continue;
    const saved = await link(tx, source, workflow, { row, found }, now);
    rows.set(saved.id, saved);
  }
  return rows;
}
