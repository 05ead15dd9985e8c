import type { ComponentType, ReactNode } from "react";
import type { JobSource, PolledSourceView } from "@/lib/protocol/sources";
import { Attempts } from "./attempts";
import { AddHermes } from "./hermes/add-hermes";
import { HermesEvidence } from "./hermes/hermes-evidence";
import { N8nEvidence } from "./n8n/n8n-evidence";
import { Workflows } from "./n8n/workflows";

interface SourceParts {
  /** On the decision page, at the full width of the main column. It may call `useDecisionPage`. */
  Evidence?: ComponentType<{ source: JobSource }>;
  /** On the sources page, for a connector that is not polled and so has no form. Every role sees it. */
  Add?: ComponentType<{ publicUrl: string | null }>;
  /** On a polled source's own page. */
  Details?: ComponentType<{ source: PolledSourceView }>;
}

/** What a connector draws itself. One that gives evidence with its records needs no line here. */
export const SOURCE_PARTS: Record<string, SourceParts> = {
  hermes: { Evidence: HermesEvidence, Add: AddHermes },
  n8n: { Evidence: N8nEvidence, Details: Workflows },
};

export function SourceEvidence({ source }: { source: JobSource }): ReactNode {
  const Evidence = SOURCE_PARTS[source.kind]?.Evidence ?? Attempts;
  return <Evidence source={source} />;
}
