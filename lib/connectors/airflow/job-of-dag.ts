import { cutTo, storable } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import { fitName } from "@/lib/connectors/framework/fit-name";
import type { PolledJob } from "@/lib/core/sources/connector";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import { isoOf } from "./attempt-parts";
import { dagPage } from "./links";
import { stageOf, stagesOf, whyNotRunning, type DagShape, type Health } from "./read-dag";
import type { Dag } from "./replies";
import { say } from "./say";
import type { AirflowSettings } from "./settings";

export interface JobRef {
  dagId: string;
}

const JOB_NAME_LENGTH = 200;
const DESCRIPTION_LENGTH = 500;

export const keyOfDag = (dagId: string): string => fitName(dagId, JOB_NAME_LENGTH);

/** Airflow takes the time of the next run away while too many are active. */
function heldBack(dag: Dag): Statement | undefined {
  const isDue = (dag.next_dagrun_data_interval_end ?? Infinity) <= Date.now();
  return isDue && dag.next_dagrun_run_after === null ? say("tooManyActive") : undefined;
}

/** The first of the overdue times that Airflow is going to run as soon as it can. Without catch-up, that is the latest. */
function owedFrom(dag: Dag, { schedule, catchesUp }: DagShape): string | undefined {
  const next = dag.next_dagrun_data_interval_end;
  if (dag.is_paused || dag.is_stale || !isCron(schedule) || next === null || next > Date.now()) return undefined;
  return isoOf(previousSlot(schedule, catchesUp ? next : Date.now()) ?? next);
}

export function jobOf(
  settings: AirflowSettings,
  dag: Dag,
  shape: DagShape,
  health: Health,
): Omit<PolledJob, "records"> {
  const { schedule, firstRunAt, tasks, warnings } = shape;
  const cannotResume = whyNotRunning(dag, health);
  const isOver = !!schedule && shape.hasEndDate && dag.next_dagrun_data_interval_end === null;
  const description = storable(cutTo(dag.description?.trim() ?? "", DESCRIPTION_LENGTH));
  const retried = new Set(tasks.filter(({ retries }) => retries).map(({ name }) => stageOf(shape, name)));
  return {
    key: keyOfDag(dag.dag_id),
    name: keyOfDag(dag.dag_id),
    way: "airflow",
    definition: {
      schedule,
      stages: stagesOf(shape).map(({ name, needs }) => ({ name, kind: "save", needs })),
      paused: dag.is_paused || isOver,
      ...(description && { description }),
      ...(firstRunAt && { since: isoOf(firstRunAt) }),
    },
    evidence: {
      url: dagPage(settings, dag.dag_id),
      warnings,
      ...(retried.size > 0 && { retries: { stages: [...retried], advice: say("retriesAdvice") } }),
      notStarting: cannotResume ?? (isOver ? say("pastEndDate") : heldBack(dag)),
      cannotResume,
      owesFrom: owedFrom(dag, shape),
      start: { including: stagesOf(shape).map(({ name }) => name) },
      ref: { dagId: dag.dag_id } satisfies JobRef,
    },
  };
}
