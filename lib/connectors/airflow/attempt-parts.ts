import { groupBy } from "@/lib/base/collections";
import type { AttemptPart } from "@/lib/protocol/attempts";
import { taskPage } from "./links";
import { stageOf } from "./read-dag";
import { keyOf, keyOfTry, nameOfTry, type Snapshot } from "./read-run";
import type { Instance } from "./replies";
import { say } from "./say";
import type { AirflowSettings } from "./settings";
import type { Attempt, EndedTry } from "./split-attempts";

/** Of one mapped task. The others are on its page in Airflow. */
const MOST_INDEXES = 20;
const STATE_OF_TRY = { running: "running", succeeded: "success", failed: "failed", skipped: "skipped" };
const TONES = new Map<string, AttemptPart["tone"]>([
  ["success", "succeeded"],
  ["failed", "failed"],
  ["up_for_retry", "failed"],
  ["none", "idle"],
  ["skipped", "idle"],
  ["upstream_failed", "idle"],
]);

export const isoOf = (time: number): string => new Date(time).toISOString();

/** Airflow shows it as success, though no try of it succeeded. */
export function isMarked({ state, try_number }: Instance, last: EndedTry | undefined): boolean {
  return state === "success" && (last?.number !== try_number || last.state !== "succeeded");
}

function partOf(
  instance: Instance,
  last: EndedTry | undefined,
  attempt: number,
  isLatest: boolean,
): AttemptPart | null {
  const name = nameOfTry({ taskId: instance.task_id, index: instance.map_index });
  const isOwn = last?.attempt === attempt;
  const state = isLatest ? (instance.state ?? "none") : isOwn && STATE_OF_TRY[last.state];
  if (!state) return null;
  const tone = TONES.get(state) ?? "running";
  if (isLatest && isMarked(instance, last)) return { name, state, tone: "idle", detail: say("markedPart") };
  const number = isLatest ? instance.try_number : (last?.number ?? 0);
  // An instance that has not run has times too, or those of its last try.
  const hasRun = tone === "running" ? state === "running" : isOwn && last.number === number && state !== "none";
  const [start, end] = tone === "running" ? [instance.start_date, null] : [last?.startedAt, last?.endedAt];
  const detail =
    tone === "succeeded" && !isOwn ? say("earlierPart") : tone !== "idle" && number > 1 && say("tryPart", { number });
  return {
    name,
    state,
    tone,
    ...(hasRun && start && { startedAt: isoOf(start), ...(end && { endedAt: isoOf(end) }) }),
    ...(detail && { detail }),
  };
}

/** The latest attempt shows every task as it is now, and an earlier one shows its own tries. */
export function partsOf(
  settings: AirflowSettings,
  snapshot: Snapshot,
  attempt: Attempt,
  isLatest: boolean,
): AttemptPart[] {
  const { shape, run, instances } = snapshot;
  const lastTries = new Map(attempt.tries.map((each) => [keyOfTry(each), each]));
  const byTask = groupBy(
    instances.toSorted((a, b) => a.map_index - b.map_index),
    ({ task_id }) => task_id,
  );
  return [...new Set([...shape.tasks.map(({ name }) => name), ...byTask.keys()])].flatMap((taskId) => {
    const [ofTask, stage] = [byTask.get(taskId) ?? [], stageOf(shape, taskId)];
    const parts = ofTask.flatMap((each) => {
      const part = partOf(each, lastTries.get(keyOf(each)), attempt.number, isLatest);
      const url = taskPage(settings, run, taskId, each.map_index);
      return part ? { ...part, ...(part.name !== stage && { stage }), url } : [];
    });
    if (parts.length <= MOST_INDEXES) return parts;
    const shown = parts.filter(({ tone }) => tone === "failed").slice(0, MOST_INDEXES);
    const others = groupBy(
      parts.filter((part) => !shown.includes(part)),
      ({ state }) => state,
    );
    const counted = [...others].map(([state, { length: count, 0: first }]) => ({
      name: `${taskId}[…]`,
      stage,
      state,
      tone: first?.tone ?? "idle",
      detail: say("manyParts", { count }),
      url: taskPage(settings, run, taskId),
    }));
    return [...shown, ...counted];
  });
}
