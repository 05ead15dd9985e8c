import { createContext, use } from "react";
import type { DecisionPage, DecisionView, RunView } from "@/lib/periods/views";

export const DecisionContext = createContext<DecisionPage | null>(null);

export function useDecisionPage(): DecisionPage {
  const page = use(DecisionContext);
  if (!page) throw new Error("The decision is only known inside <DecisionScreen>.");
  return page;
}

/** The run that the verdict rests on, else the latest that really started. */
export function mainRun({ runs, decidingRunId }: DecisionView): RunView | undefined {
  return runs.find(({ runId }) => runId === decidingRunId) ?? runs.findLast(({ status }) => status !== "refused");
}

/** Names the facts that the person is looking at, so that the server can refuse an act on older ones. */
export function versionedKey({ job, period, version }: DecisionView): Pick<DecisionView, "job" | "period" | "version"> {
  return { job, period, version };
}
