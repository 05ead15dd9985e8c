import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { groupStops, openAndWaiting, stopsIn, stopsMatching, sumStops } from "@/lib/core/periods/stops-matching";
import { readTagScope } from "@/lib/core/periods/tag-scope";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { livePlans } from "@/lib/features/plans/read-plans";
import { watcherHealth } from "@/lib/features/watcher/health";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { Triage } from "@/lib/protocol/periods";
import { STOPPED_STATES } from "@/lib/rules/decision/types";
import { countJobs, quietJobs } from "./quiet-jobs";
import { PAGE_SIZE, stopRows, type TriageFilter } from "./stop-rows";

/** Long enough for Monday morning to hear of Friday night. */
const RECENT_MS = 3 * 86_400_000;

/** With a tag, those that have a step of one of its jobs. */
async function plansOf(tagged: number[] | undefined): Promise<Triage["plans"]> {
  const plans = await livePlans();
  if (!tagged || plans.length === 0) return plans;
  const where = { planId: { in: plans.map(({ id }) => id) }, jobId: { in: tagged } };
  const own = await read().planStep.groupBy({ by: "planId", where });
  return plans.filter(({ id }) => own.some(({ planId }) => planId === id));
}

export async function readTriage(actor: Actor, filter: TriageFilter, now: Date): Promise<Triage> {
  requireRole(actor, "viewer");
  const scope = await readTagScope(filter.tag, now);
  const tagged = scope ? [...scope.jobs.keys()] : undefined;
  const matching = await stopsMatching({ ...filter, states: [] }, scope);
  const all = await groupStops(stopsIn(scope));
  const isNarrowed = filter.job || filter.search || filter.from || filter.to;
  const groups = isNarrowed ? await groupStops(matching) : all.filter(({ rank }) => rank < WAITING_RANK);
  const counts = STOPPED_STATES.map((state) => [state, sumStops(groups.filter((group) => group.state === state))]);
  return {
    ...(scope && { tag: scope.tag }),
    ...(await stopRows(matching, groups, filter, scope, now)),
    pageSize: PAGE_SIZE,
    counts: Object.fromEntries(counts) as Triage["counts"],
    ...openAndWaiting(all),
    plans: await plansOf(tagged),
    quietJobs: await quietJobs(tagged, filter.search),
    jobs: await countJobs(tagged),
    watcher: watcherHealth(now),
    unwatched: await unwatchedSpans(new Date(now.getTime() - RECENT_MS), now),
    now: now.toISOString(),
  };
}
