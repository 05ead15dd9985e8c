// What Airflow would have to run for a DAG run to be complete.
import { groupBy } from "@/lib/base/collections";
import type { Rerun } from "@/lib/protocol/attempts";
import { withDownstream, withUpstream } from "@/lib/rules/decision/stage-graph";
import { stageOf, stagesOf, type DagShape, type Task } from "./read-dag";
import { keyOf, keyOfTry, type Snapshot, type Try } from "./read-run";
import type { Instance } from "./replies";

export const TEARDOWN_RULE = "all_done_setup_success";

/**
 * The instances that succeeded, or that the DAG's own logic left out. When a run times out or is marked as failed,
 * Airflow also skips what is unfinished, so in a failed run a skip counts only where something explains it.
 */
export function doneInstances({ shape, run, instances }: Snapshot, lastTries: Try[]): Set<Instance> {
  const tries = new Map(lastTries.map((each) => [keyOfTry(each), each]));
  const byTask = groupBy(instances, ({ task_id }) => task_id);
  const ofTasks = (ids: string[]): Instance[] => ids.flatMap((id) => byTask.get(id) ?? []);
  const successes = instances.filter(({ state }) => state === "success");
  const hasWorked = (each: Instance): boolean => tries.get(keyOf(each))?.state === "succeeded";
  const working = new Set(successes.filter(hasWorked).map(({ task_id }) => task_id));
  // An index that was only marked must not be kept along with those that did their work.
  const done = new Set(successes.filter((each) => hasWorked(each) || !working.has(each.task_id)));

  function isExplained(skipped: Instance, { name, needs, rule }: Task): boolean {
    const [parents, at] = [ofTasks(needs), skipped.end_date ?? NaN];
    if (parents.some((each) => each.state === "skipped" && done.has(each))) return true;
    // A rule such as `one_failed` skips a task where nothing has failed. The usual ones would have run it.
    const skipsOnSuccess = /^(one|all)_(failed|skipped)$/.test(rule ?? "");
    if (skipsOnSuccess && parents.every((each) => done.has(each))) return true;
    // A branch or a short circuit skips other tasks while it runs.
    return ofTasks(withUpstream(shape.tasks, [name])).some(
      ({ state, start_date: start, end_date: end }) =>
        state === "success" && (start ?? NaN) <= at && at <= (end ?? NaN),
    );
  }

  const tasks = new Map(shape.tasks.map((task) => [task.name, task]));
  for (const each of ofTasks([...new Set([...tasks.keys(), ...byTask.keys()])])) {
    if (each.state !== "skipped") continue;
    const task = tasks.get(each.task_id) ?? { name: each.task_id, needs: [] };
    const skippedItself = each.try_number > 0 && tries.get(keyOf(each))?.state === "skipped";
    if (run.state !== "failed" || skippedItself || isExplained(each, task)) done.add(each);
  }
  return done;
}

/**
 * Set-up tasks whose work has been torn down, though a task that uses it is still to run. The API does not mark a
 * set-up task, but its tear-down task needs it both directly and through that work.
 */
export function undoneSetups({ shape: { tasks }, instances }: Snapshot, done: Set<Instance>): string[] {
  const left = instances.filter((each) => !done.has(each)).map(({ task_id }) => task_id);
  const tried = new Set(instances.filter(({ try_number }) => try_number > 0).map(({ task_id }) => task_id));
  const setups = tasks
    .filter(({ name, rule }) => rule === TEARDOWN_RULE && tried.has(name))
    .flatMap(({ needs }) => {
      const work = withUpstream(tasks, needs).filter((id) => left.includes(id));
      return withUpstream(tasks, work).filter((id) => needs.includes(id) && !left.includes(id));
    });
  return [...new Set(setups)];
}

export function instancesByStage({ shape, instances }: Snapshot): Map<string, Instance[]> {
  return groupBy(instances, ({ task_id }) => stageOf(shape, task_id));
}

export function isPartlyDone(instances: Instance[], done: Set<Instance>): boolean {
  return instances.some(({ state }) => state === "success") && instances.some((each) => !done.has(each));
}

export function stagesOfRun({ shape, instances }: Snapshot): ReturnType<typeof stagesOf> {
  return stagesOf(
    shape,
    instances.map(({ task_id }) => task_id),
  );
}

/** Airflow runs a cleared run with the DAG as it is now, and would add tasks that nobody has asked for. */
export function hasOtherStages(shape: DagShape, stages: ReturnType<typeof stagesOf>): boolean {
  const textOf = (list: typeof stages): string => JSON.stringify(list.map(({ name, needs }) => [name, needs]).sort());
  return textOf(stagesOf(shape)) !== textOf(stages);
}

/** A task that stays failed would fail all that follows it again, so a resume has to take in every one. */
export function rerunOf(snapshot: Snapshot, done: Set<Instance>): Rerun {
  const byStage = [...instancesByStage(snapshot)];
  const left = byStage.filter(([, instances]) => instances.some((each) => !done.has(each))).map(([stage]) => stage);
  const including = [...new Set([...left, ...undoneSetups(snapshot, done).map((id) => stageOf(snapshot.shape, id))])];
  // Run again, an earlier task could give a mapped one another list, and the indexes that are kept would be wrong.
  const keepsIndexes = byStage.some(([, instances]) => isPartlyDone(instances, done));
  return keepsIndexes ? { run: withDownstream(stagesOfRun(snapshot), including) } : { including };
}
