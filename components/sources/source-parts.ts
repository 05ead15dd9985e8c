import type { ComponentType } from "react";
import type { SourceKind } from "@/lib/connectors/registry";
import type { JobSource, SourceView } from "@/lib/protocol/sources";
import { AddHermes } from "./hermes/add-hermes";
import { HermesEvidence } from "./hermes/hermes-evidence";
import { AddN8n } from "./n8n/add-n8n";
import { N8nEvidence } from "./n8n/n8n-evidence";
import { WorkflowsLink } from "./n8n/workflows-link";

interface SourceParts {
  /** On the decision page, at the full width of the main column. It may call `useDecisionPage`. */
  Evidence?: ComponentType<{ source: JobSource }>;
  /** On the sources page: how to add one. Every role sees it. */
  Add?: ComponentType<{ publicUrl: string | null }>;
  /** In a source's row there, for admins. */
  Actions?: ComponentType<{ source: SourceView }>;
}

/** What each kind of source adds to the pages. */
export const SOURCE_PARTS: Record<SourceKind, SourceParts> = {
  hermes: { Evidence: HermesEvidence, Add: AddHermes },

  n8n: { Evidence: N8nEvidence, Add: AddN8n, Actions: WorkflowsLink },
};
