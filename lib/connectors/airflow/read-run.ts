import { digest } from "@/lib/base/digest";
import { Unreadable, find, pageOf, read, readList, runPath, type Access } from "./api";
import type { DagShape } from "./read-dag";
import { instanceReply, runReply, type DagRun, type Instance } from "./replies";
import { say } from "./say";

export interface TryKey {
  taskId: string;
  /** -1, unless the task is mapped. */
  index: number;
  number: number;
}

export interface Try extends TryKey {
  state: "running" | "succeeded" | "failed" | "skipped";
  startedAt: number | null;
  endedAt: number | null;
  /** A person set its state, so it counts as failed. */
  marked?: true;
}

/** A DAG run at one moment. */
export interface Snapshot {
  shape: DagShape;
  run: DagRun;
  instances: Instance[];
  /** Those that run now, or have ended since the last reading. `beganAt` is when Airflow decided on it. */
  tries: (Try & { beganAt: number })[];
}

export const keyOfTry = ({ taskId, index }: Omit<TryKey, "number">): string => `${taskId} ${index}`;
export const keyOf = ({ task_id: taskId, map_index: index }: Instance): string => keyOfTry({ taskId, index });
export const nameOfTry = ({ taskId, index }: Omit<TryKey, "number">): string =>
  index < 0 ? taskId : `${taskId}[${index}]`;

const hasEnded = ({ state }: DagRun): boolean => state === "success" || state === "failed";

/** The states in which an instance says nothing certain of its last try. */
const WITHOUT_TRY = [null, "upstream_failed", "skipped"];
/** These go on only while their DAG run does. */
const WAITING = ["scheduled", "up_for_reschedule"];
const FINISHED = ["success", "failed", "upstream_failed", "skipped"];

export function isActive({ run, tries }: Snapshot): boolean {
  return !hasEnded(run) || tries.some(({ state }) => state === "running");
}

export function hasTimedOut({ shape, run }: Pick<Snapshot, "shape" | "run">): boolean {
  const lasted = (run.end_date ?? 0) - (run.start_date ?? Infinity);
  return run.state === "failed" && lasted >= (shape.timeoutMs ?? Infinity);
}

/** Differs after any clearing, marking or new try. */
export function fingerprintOf({ run, instances }: Snapshot): string {
  const states = instances.map((each) => `${keyOf(each)} ${each.try_number} ${each.state}`).sort();
  return digest(JSON.stringify([run.state, run.queued_at, states])).slice(0, 12);
}

function stateOfTry(told: Instance, before: Instance | undefined, at: Pick<Snapshot, "shape" | "run">): Try["state"] {
  const { state, start_date: start, end_date: end } = told;
  if (state === "success") return "succeeded";
  if (state === "skipped") {
    // Airflow also says this of a try that it broke off when the DAG run timed out or was marked as failed.
    const ranToItsEnd = start !== null && end !== null && start < end && start !== before?.start_date;
    return ranToItsEnd && !hasTimedOut(at) ? "skipped" : "failed";
  }
  if (WITHOUT_TRY.includes(state) || state === "failed" || state === "up_for_retry") return "failed";
  return WAITING.includes(state ?? "") && hasEnded(at.run) ? "failed" : "running";
}

/** A DAG run or an instance that was deleted and made again counts its tries from the start. */
function knownTries(instance: Instance, known: Try | undefined): number {
  if (!known || instance.try_number < known.number) return 0;
  const hasOtherStart =
    instance.try_number === known.number &&
    !WITHOUT_TRY.includes(instance.state) &&
    known.startedAt !== null &&
    instance.start_date !== known.startedAt;
  return hasOtherStart ? 0 : known.number;
}

async function readHistory(access: Access, run: DagRun, { task_id, map_index }: Instance): Promise<Instance[]> {
  const path = `${runPath(run)}/taskInstances/${encodeURIComponent(task_id)}/tries`;
  const { items } = await read(access, path, pageOf("task_instances", instanceReply), { map_index });
  if (items.length === 0) throw new Unreadable(say("cutShort", { path }));
  return items;
}

async function readNewTries(
  access: Access,
  at: Pick<Snapshot, "shape" | "run">,
  instance: Instance,
  known: Try | undefined,
): Promise<Snapshot["tries"]> {
  const [from, to] = [knownTries(instance, known), instance.try_number];
  if (to === from) return [];
  const saysAll = to === from + 1 && !WITHOUT_TRY.includes(instance.state);
  // Where both tell of a try, the history is right: the instance may have been cleared or marked since.
  const told = [...(saysAll ? [] : await readHistory(access, at.run, instance)), instance];
  const byNumber = new Map(told.toReversed().map((each) => [each.try_number, each]));
  let earliest = (from > 0 && known?.endedAt) || 0;
  return [...byNumber.values()]
    .filter(({ try_number: number }) => number > from && number <= to)
    .sort((a, b) => a.try_number - b.try_number)
    .map((each) => {
      const { task_id: taskId, map_index: index, try_number: number, start_date: startedAt } = each;
      const state = stateOfTry(each, byNumber.get(number - 1), at);
      // Until a try really starts, its instance keeps the times of the one before.
      const beganAt = Math.max(earliest + 1, each.scheduled_when ?? startedAt ?? at.run.queued_at ?? 0);
      earliest = Math.max(beganAt + 1, each.end_date ?? at.run.end_date ?? 0);
      return { taskId, index, number, state, startedAt, beganAt, endedAt: state === "running" ? null : earliest };
    });
}

async function readInstances(access: Access, run: DagRun): Promise<Instance[]> {
  const list = { path: `${runPath(run)}/taskInstances`, field: "task_instances", item: instanceReply };
  return (await readList(access, list, keyOf)).filter(({ state }) => state !== "removed");
}

/** `known` has each instance's last try that has ended. Null where the run has been deleted meanwhile. */
export async function readSnapshot(
  access: Access,
  shape: DagShape,
  listed: DagRun,
  known: Try[],
): Promise<Snapshot | null> {
  let [run, instances] = [listed as DagRun | null, await readInstances(access, listed)];
  const hasMovedOn = ({ state, end_date: end }: Instance): boolean =>
    !FINISHED.includes(state ?? "") || (end ?? 0) > (listed.end_date ?? 0);
  // It may have been cleared between the two replies.
  if (hasEnded(listed) && instances.some(hasMovedOn)) {
    run = await find(access, runPath(listed), runReply);
    instances = run ? await readInstances(access, run) : [];
  }
  if (!run) return null;
  const lastTries = new Map(known.map((each) => [keyOfTry(each), each]));
  const tries = [];
  for (const each of instances)
    tries.push(...(await readNewTries(access, { shape, run }, each, lastTries.get(keyOf(each)))));
  return { shape, run, instances, tries };
}
