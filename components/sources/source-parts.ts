import type { ComponentType } from "react";
import type { SourceKind } from "@/lib/sources/registry";
import type { JobSource, SourceView } from "@/lib/sources/shared/views";

interface SourceParts {
  /** On the decision page, at the full width of the main column. It may call `useDecisionPage`. */
  Evidence?: ComponentType<{ source: JobSource }>;
  /** On the sources page: how to add one. Every role sees it. */
  Add?: ComponentType;
  /** In a source's row there, for admins. */
  Actions?: ComponentType<{ source: SourceView }>;
}

/** What each kind of source adds to the pages. */
export const SOURCE_PARTS: Record<SourceKind, SourceParts> = {
  hermes: {},

  n8n: {},
};
