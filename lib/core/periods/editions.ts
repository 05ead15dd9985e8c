// A change of a job's definition cannot rewrite all its periods at once. Each catches up as it is read.
import { memoize } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { connectorOf } from "@/lib/core/sources/connector";
import type { Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { isOwnWay } from "@/lib/protocol/orders";
import type { Stage } from "@/lib/rules/decision/stages";
import { isStopped, type State } from "@/lib/rules/decision/types";
import { SETTLED_STATES } from "./cache-columns";
import { factsOf, type Period } from "./period";
import { pinsOf } from "./period-stages";

interface StageChange extends Pick<Job, "formerStages" | "confirmed">, Pick<JobDefinition, "stages" | "catchUp"> {
  /** The new stages, where nobody had vouched for the kinds of the earlier ones. */
  correction?: Stage[];
}

export function beginEdition(job: Job): number {
  return (job.edition = (job.edition ?? 0) + 1);
}

/** Such a source gives each stage as a write, until a person says what it does. */
const hasGuessedKinds = ({ sourceWay }: Job): boolean =>
  !!sourceWay && !isOwnWay(sourceWay) && !!connectorOf(sourceWay).definesStages;

/** Call it while the job still has its earlier definition, and then store the job. */
export async function noteStageChange(tx: Tx, job: Job, next: Stage[]): Promise<void> {
  if (!(await tx.period.findFirst({ where: { jobId: job.id }, select: { id: true } }))) return;
  const { definition, formerStages, confirmed } = job;
  const { stages, catchUp } = definition;
  const change: StageChange = {
    stages,
    catchUp,
    formerStages,
    confirmed,
    correction: confirmed && !hasGuessedKinds(job) ? undefined : next,
  };
  await tx.stageChange.create({ data: { jobId: job.id, edition: beginEdition(job), detail: JSON.stringify(change) } });
}

type NextChange = (StageChange & { edition: number }) | undefined;

async function changeAfter(job: Job, edition: number): Promise<NextChange> {
  const [next] = await query<{ edition: number; detail: string }>(
    `SELECT "edition", "detail" FROM "StageChange" WHERE "jobId" = ? AND "edition" > ? AND "edition" <= ?
     ORDER BY "edition" LIMIT 1`,
    ...[job.id, edition, job.edition],
  );
  return next && { ...(JSON.parse(next.detail) as StageChange), edition: next.edition };
}

function pinStages(period: Period, { stages, catchUp, formerStages, confirmed, correction }: StageChange): void {
  const { job, row } = period;
  const before = { ...job, formerStages, confirmed, definition: { ...job.definition, stages, catchUp } };
  const isOpenStop = isStopped(row.state as State) || row.state === "resuming";
  row.pinnedStages = pinsOf(factsOf({ ...period, job: before }), isOpenStop, correction);
}

const MOST_REMEMBERED = 1000;

/**
 * Brings periods that have just been read up to their jobs' editions, in memory. A settled one keeps the stages that it
 * was judged by. An open one keeps its runs' stages, and counts as unsaved, because its verdict is from before.
 */
export async function followEditions(periods: Period[]): Promise<Period[]> {
  const changesOf = memoize(MOST_REMEMBERED, (job: Job) =>
    memoize(MOST_REMEMBERED, (edition: number) => changeAfter(job, edition)),
  );
  for (const period of periods) {
    const { job, row } = period;
    if ((row.edition ?? 0) >= (job.edition ?? 0)) continue;
    let change = await changesOf(job)(row.edition ?? 0);
    if (!SETTLED_STATES.includes(row.state)) {
      for (; change; change = await changesOf(job)(change.edition)) pinStages(period, change);
      period.unsaved.row = true;
    } else if (change) row.frozenStages ??= JSON.stringify(change.stages);
    row.edition = job.edition;
  }
  return periods;
}
