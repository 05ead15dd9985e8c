import type { Chain, ChainNode } from "@/lib/protocol/chains";
import { isStopped } from "@/lib/rules/decision/types";

/** The jobs that need the chain's own job, however indirectly. */
export function downstreamOf(chain: Chain | null): ChainNode[] {
  if (!chain) return [];
  const reached = new Set([chain.job]);
  // One pass is enough, because each job comes after the jobs that it needs.
  return chain.nodes.filter(({ job, needs }) => needs.some((need) => reached.has(need)) && reached.add(job));
}

/** The stops that the chain's own job waits for, past any jobs between them that only wait too. */
export function rootStopsOf(chain: Chain | null): ChainNode[] {
  if (!chain) return [];
  const waitedFor = new Set(chain.nodes.find(({ job }) => job === chain.job)?.needs);
  const roots: ChainNode[] = [];
  for (const node of chain.nodes.toReversed()) {
    if (!waitedFor.has(node.job) || !node.verdict) continue;
    const { state, reason } = node.verdict;
    if (reason === "upstream_stopped") node.needs.forEach((need) => waitedFor.add(need));
    else if (isStopped(state) || state === "resuming") roots.unshift(node);
  }
  return roots;
}
