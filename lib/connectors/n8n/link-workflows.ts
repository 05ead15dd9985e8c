import { isDeepStrictEqual } from "node:util";
import { jobName } from "@/lib/base/fields";
import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { withoutAddress, type Job } from "@/lib/core/jobs/job";
import { audit } from "@/lib/platform/audit/audit";
import type { N8nWorkflow, Source, Tx } from "@/lib/platform/database/driver";
import type { Stage } from "@/lib/rules/decision/stages";
import type { Schedule } from "@/lib/rules/schedule/types";
import { readLine, readSchedule, type LineNode } from "./read-workflow";
import type { Workflow } from "./replies";
import { rowId, saveWorkflow, stateOf, type WorkflowState } from "./rows";

interface Reading {
  workflows: Workflow[];
  /** The IDs of those with executions to store. */
  ran: Set<string>;
  timeZone: string;
}

const ONE_STAGE: Stage[] = [{ name: "run", kind: "save" }];
/** The two clocks may differ, and news that is taken for history pages nobody. */
const CLOCK_SLACK_MS = 600_000;

const watchable = (schedule: WorkflowState["schedule"] = null): Schedule | null =>
  typeof schedule === "string" ? null : schedule;

/** A node counts as writing, unless it is just as it was when its stage was given another kind. */
function stagesOf(line: LineNode[] | null, before: LineNode[], job: Job): Stage[] {
  const kept = (node: LineNode): Stage | undefined =>
    before.some((each) => isDeepStrictEqual(each, node))
      ? job.definition.stages.find(({ name }) => name === node.name)
      : undefined;
  return line?.map((node) => kept(node) ?? { name: node.name, kind: "save" }) ?? ONE_STAGE;
}

function nextState(workflow: Workflow, before: WorkflowState | undefined, timeZone: string, now: Date): WorkflowState {
  const { active, settings } = workflow;
  const { triggers, nodes } = readLine(workflow.activeVersion ?? workflow);
  const sameLine = isDeepStrictEqual(before?.line, nodes);
  return {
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
  { row, state }: { row: N8nWorkflow | undefined; state: WorkflowState },
  now: Date,
): Promise<N8nWorkflow> {
  const [before, actor] = [row && stateOf(row), actorOf(source)];
  const schedule = watchable(state.schedule);
  const job = await linkJob(
    tx,
    source,
    {
      key: workflow.id,
      name: jobName.safeParse(workflow.name).data ?? workflow.id,
      way: state.confirmed ? "n8n" : "by_hand",
      definition: isDeepStrictEqual(watchable(before?.schedule), schedule) ? {} : { schedule },
    },
    actor,
    now,
  );
  const edited = !row || !isDeepStrictEqual(before?.line, state.line);
  const stages = edited ? stagesOf(state.line, before?.line ?? [], job) : job.definition.stages;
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
    const state = nextState(workflow, row && stateOf(row), timeZone, now);
    if (row && isDeepStrictEqual(stateOf(row), state)) continue;
    const saved = await link(tx, source, workflow, { row, state }, now);
    rows.set(saved.id, saved);
  }
  return rows;
}
