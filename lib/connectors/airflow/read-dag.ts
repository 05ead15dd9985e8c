import { Temporal } from "temporal-polyfill";
import { groupBy } from "@/lib/base/collections";
import type { Statement } from "@/lib/base/statement";
import { fitName } from "@/lib/connectors/framework/fit-name";
import { inWorkingOrder } from "@/lib/rules/decision/stage-graph";
import { MOST_STAGES } from "@/lib/rules/decision/stages";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import { Unreadable, dagPath, faultOf, get, pageOf, parseReply, read, type Access } from "./api";
import { detailsReply, healthReply, sourceReply, taskReply, type Dag, type DagDetails } from "./replies";
import { say } from "./say";
import { scheduleOf, zonesNamedIn } from "./schedule";

export interface Task {
  name: string;
  needs: string[];
  /** Its trigger rule, unless that is the usual one. */
  rule?: string;
  retries?: true;
}

/** What a DAG's list entry does not say. It changes seldom, so the cursor keeps it. */
export interface DagShape {
  /** Each after those that it needs. */
  tasks: Task[];
  schedule: Schedule | null;
  warnings: Statement[];
  /** When its first run is due, if it had not begun when it was read. */
  firstRunAt?: number;
  catchesUp: boolean;
  hasEndDate: boolean;
  timeoutMs?: number;
}

export interface DagStage {
  name: string;
  needs: string[];
}

const STAGE_NAME_LENGTH = 100;
const WHOLE_DAG = "run";

/** A DAG with more tasks than a job can have stages is one stage. */
export function stageOf({ tasks }: DagShape, taskId: string): string {
  return tasks.length > MOST_STAGES ? WHOLE_DAG : fitName(taskId, STAGE_NAME_LENGTH);
}

/** Airflow gives only the present graph. In an older run, a task that has since been taken out needs nothing. */
export function stagesOf(shape: DagShape, taskIds = shape.tasks.map(({ name }) => name)): DagStage[] {
  if (shape.tasks.length > MOST_STAGES || taskIds.length === 0) return [{ name: WHOLE_DAG, needs: [] }];
  const wanted = new Set(taskIds);
  const present = new Map(shape.tasks.map(({ name, needs }) => [name, needs]));
  return [...new Set([...present.keys(), ...[...wanted].sort()])]
    .filter((id) => wanted.has(id))
    .map((id) => ({
      name: stageOf(shape, id),
      needs: (present.get(id) ?? []).filter((need) => wanted.has(need)).map((need) => stageOf(shape, need)),
    }));
}

async function readTasks(access: Access, dagId: string): Promise<Task[]> {
  const path = `${dagPath(dagId)}/tasks`;
  const { items, total } = await read(access, path, pageOf("tasks", taskReply));
  if (items.length < total) throw new Unreadable(say("cutShort", { path }));
  const edges = items.flatMap(({ task_id: from, downstream_task_ids: ids }) => (ids ?? []).map((to) => ({ from, to })));
  const incoming = groupBy(edges, ({ to }) => to);
  return inWorkingOrder(
    items.map(({ task_id: name, trigger_rule: rule, retries }) => ({
      name,
      needs: (incoming.get(name) ?? []).map(({ from }) => from),
      ...(rule && rule !== "all_success" && { rule }),
      ...(!!retries && { retries: true as const }),
    })),
  );
}

function millisecondsOf(duration: string): number {
  return Temporal.Duration.from(duration).total({ unit: "milliseconds", relativeTo: "2001-01-01" });
}

/** A user who may not read the DAG's code, or code that is gone, only leaves the other ways to find its zone. */
async function zonesInCode(access: Access, dagId: string): Promise<string[]> {
  const path = `dagSources/${encodeURIComponent(dagId)}`;
  const reply = await get(access, path);
  if ([403, 404].includes(reply.status)) return [];
  if (reply.status !== 200) throw faultOf(reply, path);
  return zonesNamedIn(parseReply(reply, path, sourceReply).content ?? "");
}

/** The zone of `known` is kept for as long as it fits, which saves reading the DAG's code. */
export async function readDag(
  access: Access,
  dagId: string,
  known?: DagShape,
): Promise<{ dag: DagDetails; shape: DagShape }> {
  const dag = await read(access, `${dagPath(dagId)}/details`, detailsReply);
  const tasks = await readTasks(access, dagId);
  const zoneSources = [
    () => (isCron(known?.schedule) ? [known.schedule.timeZone] : []),
    () => zonesInCode(access, dagId),
    ...[dag.timezone, "UTC", access.timeZone].map((zone) => () => (zone ? [zone] : [])),
  ];
  const { schedule, warning } = await scheduleOf(dag, zoneSources, Date.now());
  const warnings = [
    warning,
    schedule && dag.catchup && say("catchesUp"),
    tasks.length > MOST_STAGES && say("tooManyTasks", { most: MOST_STAGES }),
  ].filter((each) => !!each);
  const shape = {
    tasks,
    schedule,
    warnings,
    firstRunAt: ((dag.start_date ?? 0) > Date.now() && dag.next_dagrun_data_interval_end) || undefined,
    catchesUp: dag.catchup,
    hasEndDate: dag.end_date !== null,
    timeoutMs: dag.dag_run_timeout ? millisecondsOf(dag.dag_run_timeout) : undefined,
  };
  return { dag, shape };
}

export interface Health {
  isScheduling: boolean;
  /** By Airflow's clock, where its reply tells. */
  at: number;
}

export async function readHealth(access: Access): Promise<Health> {
  const [path, askedAt] = ["monitor/health", Date.now()];
  const reply = await get(access, path);
  if (reply.status === 404) throw new Unreadable(say("noApi"));
  if (reply.status !== 200) throw faultOf(reply, path);
  const { scheduler } = parseReply(reply, path, healthReply);
  return { isScheduling: scheduler.status === "healthy", at: Date.parse(reply.headers.date ?? "") || askedAt };
}

/** Why a run that is cleared or triggered now would only wait. */
export function whyNotRunning(dag: Dag, { isScheduling }: Health): Statement | undefined {
  if (dag.has_import_errors) return say("importError");
  if (dag.is_stale) return say("stale");
  if (dag.is_paused) return say("paused");
  return isScheduling ? undefined : say("schedulerStopped");
}
