import { groupBy } from "@/lib/base/collections";
import { loadChains, type Chains } from "@/lib/core/jobs/chains";
import type { Job } from "@/lib/core/jobs/job";
import { MOST_LOOKED_AT, downstreamPlaces, placeOfRow, withRows, type Place } from "@/lib/core/periods/downstream";
import { newPeriod, slotOf, upstreamOf, verdictOf } from "@/lib/core/periods/period";
import { readUpstream } from "@/lib/core/periods/upstream";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import type { Chain } from "@/lib/protocol/chains";

async function placesNeededBy(chains: Chains, { job, name, slot, row }: Place, now: Date): Promise<Place[]> {
  let needed = row && upstreamOf(row);
  if (!needed) {
    const supposed = newPeriod(job, name, row?.sortAt ?? new Date(slot ?? now), slot);
    await readUpstream(chains, [supposed], now);
    needed = upstreamOf(supposed.row) ?? [];
  }
  const named = needed.flatMap(({ job: jobName, period }) => {
    const upstream = chains.graph.find(jobName);
    return upstream ? { job: upstream, name: period, slot: slotOf(upstream, period) } : [];
  });
  return withRows(named);
}

/** Where several periods of one job need this one, the worst stands for them. */
export async function readChain(job: Job, row: PeriodRecord | null, now: Date): Promise<Chain | null> {
  if (job.chain === null) return null;
  const chains = await loadChains([job]);
  const { graph } = chains;
  const shown = new Set([job, ...graph.downstreamOf(job)]);
  for (const each of shown) for (const need of graph.needsOf(each)) shown.add(need);
  if (shown.size === 1) return null;

  const own = row ? [placeOfRow(job, row)] : [];
  const found = [...own, ...(await downstreamPlaces(chains, own, MOST_LOOKED_AT, now))];
  const worstFirst = (a: Place, b: Place): number => (a.row?.rank ?? 1000) - (b.row?.rank ?? 1000);
  const places = new Map(
    [...groupBy(found, (place) => place.job)].map(([each, some]) => [each, some.sort(worstFirst)[0]]),
  );
  const jobs = graph.inOrder([...shown]);
  for (const each of jobs.toReversed()) {
    const place = places.get(each);
    if (!place || graph.needsOf(each).every((need) => places.has(need))) continue;
    for (const needed of await placesNeededBy(chains, place, now))
      if (!places.has(needed.job)) places.set(needed.job, needed);
  }
  return {
    job: job.name,
    period: row?.name ?? null,
    nodes: jobs.map((each) => {
      const place = places.get(each);
      return {
        job: each.name,
        period: place?.name ?? null,
        verdict: place?.row && place.row.reason !== "no_runs" ? verdictOf(place.row) : null,
        jobConfirmed: each.confirmed,
        needs: graph.needsOf(each).map(({ name }) => name),
      };
    }),
  };
}
