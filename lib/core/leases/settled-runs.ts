import type { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { findRuns } from "@/lib/core/records/place-records";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { SettledRuns, settledRunsInput } from "@/lib/protocol/settled-runs";
import type { State } from "@/lib/rules/decision/types";

const SETTLED: string[] = ["ok", "closed"] satisfies State[];

/** A refused start can be in two periods, and is settled only once both are. It takes no lock, so it holds up no start. */
export async function listSettledRuns(actor: Actor, input: z.infer<typeof settledRunsInput>): Promise<SettledRuns> {
  requireJobAccess(actor, input.job);
  const runs = await findRuns(await findJob(input.job), input.runIds);
  const periods = await findRows("Period", "id", [...new Set(runs.map((run) => run.periodId))]);
  const settled = new Set(periods.filter(({ state }) => SETTLED.includes(state)).map(({ id }) => id));
  const places = groupBy(runs, (run) => run.runId);
  return {
    settled: input.runIds.filter((runId) => places.get(runId)?.every((run) => settled.has(run.periodId))),
    unknown: input.runIds.filter((runId) => !places.has(runId)),
    wasRestored: (await read().restore.count()) > 0,
  };
}
