import { SourceFault } from "@/lib/core/sources/connector";
import type { OrderView } from "@/lib/protocol/orders";
import { isAmong } from "@/lib/rules/decision/stages";
import { ask, dagPath, find, pageOf, runPath, type Access } from "./api";
import type { RunRef } from "./attempt-records";
import { doneInstances, hasOtherStages, instancesByStage, isPartlyDone, rerunOf } from "./left-to-do";
import type { DagShape } from "./read-dag";
import { fingerprintOf, isActive, keyOf, nameOfTry, readSnapshot, type Snapshot } from "./read-run";
import { instanceReply, runReply, type Instance } from "./replies";
import { listed, say } from "./say";

const clearedReply = pageOf("task_instances", instanceReply);

async function readUnchanged(access: Access, shape: DagShape, ref: RunRef): Promise<Snapshot> {
  const run = await find(access, runPath({ dag_id: ref.dagId, dag_run_id: ref.dagRunId }), runReply);
  const snapshot = run && (await readSnapshot(access, shape, run, ref.attempt.tries));
  if (!snapshot) throw new SourceFault(say("runDeleted"));
  if (isActive(snapshot)) throw new SourceFault(say("runningAgain"));
  if (fingerprintOf(snapshot) !== ref.fingerprint) throw new SourceFault(say("runChanged"));
  if (hasOtherStages(shape, ref.attempt.stages)) throw new SourceFault(say("dagChanged"));
  return snapshot;
}

/** Of a mapped task that is partly done, only the rest, unless a lead has allowed a repeat. */
function instancesFor({ run, repeatStages }: OrderView, snapshot: Snapshot, ref: RunRef): Instance[] {
  const [byStage, done] = [instancesByStage(snapshot), doneInstances(snapshot, ref.attempt.tries)];
  const offer = rerunOf(snapshot, done);
  const misfits = [
    ...run.filter((stage) => !byStage.has(stage) || offer.run?.includes(stage) === false),
    ...(offer.run ?? offer.including ?? []).filter((stage) => !run.includes(stage)),
  ];
  if (misfits.length > 0) throw new SourceFault(say("otherTasks", { tasks: listed(misfits) }));
  return run.flatMap((name) => {
    const instances = byStage.get(name) ?? [];
    const keepsDone = isPartlyDone(instances, done) && !isAmong(repeatStages, { name, kind: "save" });
    return keepsDone ? instances.filter((each) => !done.has(each)) : instances;
  });
}

function differences(wanted: Instance[], found: Instance[]): string[] {
  const textOf = (each: Instance): string => `${keyOf(each)} ${each.try_number} ${each.state}`;
  const lacking = (from: Instance[], others: Instance[]): Instance[] => {
    const known = new Set(others.map(textOf));
    return from.filter((each) => !known.has(textOf(each)));
  };
  const odd = [...lacking(wanted, found), ...lacking(found, wanted)];
  return [...new Set(odd.map(({ task_id: taskId, map_index: index }) => nameOfTry({ taskId, index })))];
}

/** The call that clears the request's tasks. It throws unless a dry run of that very call lists exactly those. */
export async function clearingCall(
  access: Access,
  shape: DagShape,
  ref: RunRef,
  order: OrderView,
): Promise<{ path: string; body: object }> {
  const wanted = instancesFor(order, await readUnchanged(access, shape, ref), ref);
  const path = `${dagPath(ref.dagId)}/clearTaskInstances`;
  const body = {
    dag_run_id: ref.dagRunId,
    task_ids: wanted.map(({ task_id, map_index }) => [task_id, map_index]),
    // Where it can be set, it leaves alone what someone else has cleared in the last moment.
    only_failed: wanted.every(({ state }) => state === "failed" || state === "upstream_failed"),
    reset_dag_runs: true,
  };
  const odd = differences(wanted, (await ask(access, path, { ...body, dry_run: true }, clearedReply)).items);
  if (odd.length > 0) throw new SourceFault(say("dryRunDiffers", { tasks: listed(odd) }));
  return { path, body: { ...body, dry_run: false } };
}
