import { createContext, use } from "react";
import type { DecisionPage, DecisionView } from "@/lib/protocol/periods";
import type { OutputView } from "@/lib/protocol/probes";

/** What the page needs to know of the job and its host, to show its output and to say how a resume is carried out. */
export interface HostFacts {
  hasRunner: boolean;
  /** Of the job as it is now, whose stages may no longer be this period's. */
  safeToRunAgain: boolean;
  /** Null for a viewer, and while nothing is stopped. */
  output: OutputView | null;
  /** Set while an order waits, for those who may see it. */
  pingAddress: string | null;
  publicUrl: string | null;
  /** The running period that a waiting order is held for. */
  heldByPeriod: string | null;
}

export const DecisionContext = createContext<(DecisionPage & HostFacts) | null>(null);

export function useDecisionPage(): DecisionPage & HostFacts {
  const page = use(DecisionContext);
  if (!page) throw new Error("The decision is only known inside <DecisionScreen>.");
  return page;
}

/** Names the facts that the person is looking at, so that the server can refuse an act on older ones. */
export function versionedKey({ job, period, version }: DecisionView): Pick<DecisionView, "job" | "period" | "version"> {
  return { job, period, version };
}
