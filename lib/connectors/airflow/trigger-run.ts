import type { Job } from "@/lib/core/jobs/job";
import { slotOf } from "@/lib/core/periods/period";
import { SourceFault } from "@/lib/core/sources/connector";
import type { OrderView } from "@/lib/protocol/orders";
import { isExtraPeriod } from "@/lib/rules/plans/matching-periods";
import { nextSlot, previousSlot } from "@/lib/rules/schedule/slots";
import { isCron, type CronSchedule } from "@/lib/rules/schedule/types";
import { dagPath, pageOf, read, readList, type Access } from "./api";
import { isoOf } from "./attempt-parts";
import { ORDER_PREFIX } from "./attempt-records";
import { stagesOf, type DagShape } from "./read-dag";
import { runReply, type Dag, type DagRun } from "./replies";
import { listed, say } from "./say";
import { isNearClockChange, isSlot } from "./schedule";

const SAMPLE_RUNS = 10;

const runsPath = ({ dag_id }: Dag): string => `${dagPath(dag_id)}/dagRuns`;

function listRuns(access: Access, dag: Dag, query: Record<string, string>): Promise<DagRun[]> {
  const list = { path: runsPath(dag), field: "dag_runs", item: runReply, query };
  return readList(access, list, ({ dag_run_id }) => dag_run_id);
}

function refuseIfAny([run]: DagRun[]): void {
  if (run) throw new SourceFault(say("alreadyRun", { run: run.dag_run_id }));
}

/**
 * Where the data interval of the run for this time begins. That is a fixed time earlier, mostly none, or the scheduled
 * time before. The API does not say which, so the DAG's other runs have to show it.
 */
export function intervalStart(
  schedule: CronSchedule,
  slot: number,
  samples: [start: number, end: number][],
): number | null {
  const known = samples.filter(([, end]) => isSlot(schedule, end));
  const [first] = known;
  if (!first) return null;
  const ways = [(end: number) => end - (first[1] - first[0]), (end: number) => previousSlot(schedule, end - 1)];
  const starts = new Set(
    ways.filter((way) => known.every(([start, end]) => way(end) === start)).map((way) => way(slot)),
  );
  return starts.size === 1 ? ([...starts][0] ?? null) : null;
}

/** Airflow takes one run for each logical date, so its scheduler cannot run this time as well. */
async function timesOfSlot(access: Access, dag: Dag, schedule: CronSchedule, slot: number): Promise<object> {
  const query = { run_type: "scheduled", order_by: "-run_after", limit: SAMPLE_RUNS };
  const { items } = await read(access, runsPath(dag), pageOf("dag_runs", runReply), query);
  const samples = [
    [dag.next_dagrun_data_interval_start, dag.next_dagrun_data_interval_end],
    ...items.map((run) => [run.data_interval_start, run.data_interval_end]),
  ].filter((each): each is [number, number] => !each.includes(null));
  const start = intervalStart(schedule, slot, samples);
  if (start === null || [start, slot].some((time) => isNearClockChange(schedule, time)))
    throw new SourceFault(say("intervalUnknown"));

  const until = nextSlot(schedule, slot);
  refuseIfAny(await listRuns(access, dag, { logical_date_gte: isoOf(start), logical_date_lte: isoOf(start) }));
  const since = await listRuns(access, dag, {
    run_after_gte: isoOf(slot),
    ...(until && { run_after_lt: isoOf(until) }),
  });
  const isForSlot = ({ run_type, run_after, data_interval_end: end }: DagRun): boolean =>
    run_type !== "asset_triggered" && previousSlot(schedule, end ?? run_after) === slot;
  refuseIfAny(since.filter(isForSlot));
  const [logical, due] = [isoOf(start), isoOf(slot)];
  return { logical_date: logical, data_interval_start: logical, data_interval_end: due, run_after: due };
}

/** For "Run now", or the gap of an interval. Airflow's own run for a gap has another logical date, and is not refused. */
async function timesOfExtra(access: Access, dag: Dag, { schedule }: DagShape, time: number): Promise<object> {
  if (schedule && !isCron(schedule)) {
    if ((dag.next_dagrun_data_interval_end ?? Infinity) <= Date.now()) throw new SourceFault(say("aboutToStart"));
    refuseIfAny(await listRuns(access, dag, { run_type: "scheduled", start_date_gte: isoOf(time) }));
  }
  return { logical_date: isoOf(time), run_after: isoOf(time) };
}

/** The call that triggers one DAG run for a period that has none. It throws where Airflow has or makes one itself. */
export async function triggeringCall(
  access: Access,
  { dag, shape }: { dag: Dag; shape: DagShape },
  job: Job,
  order: OrderView,
): Promise<{ path: string; body: object }> {
  const stages = stagesOf(shape).map(({ name }) => name);
  const misfits = [...stages, ...order.run].filter((name) => !stages.includes(name) || !order.run.includes(name));
  if (misfits.length > 0) throw new SourceFault(say("otherTasks", { tasks: listed(misfits) }));

  const [{ schedule }, slot] = [shape, slotOf(job, order.period)];
  const isScheduled = slot !== null && isCron(schedule) && isSlot(schedule, slot);
  // A period of any other name says nothing of the logical date that its run must have.
  if (!isScheduled && !isExtraPeriod(order.period)) throw new SourceFault(say("notScheduledTime"));
  const times = isScheduled
    ? await timesOfSlot(access, dag, schedule, slot)
    : await timesOfExtra(access, dag, shape, Date.parse(order.period));
  return { path: runsPath(dag), body: { dag_run_id: ORDER_PREFIX + order.id, ...times } };
}
