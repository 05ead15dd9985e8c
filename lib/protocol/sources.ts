import type { SourceKind } from "@/lib/connectors/registry";
import type { PartHealth } from "./health";

export interface SourceView {
  id: string;
  kind: SourceKind;
  name: string;
  /** `unknown` until its first sync. */
  status: PartHealth["status"];
  /** Its last sync failed; or none has come in time; or it was read, and is itself in trouble. */
  trouble: "failed" | "stale" | "reported" | null;
  fault: string | null;
  /** Its last good sync. */
  syncedAt: string | null;
  staleSeconds: number;
}

export interface SourceListRow extends SourceView {
  jobCount: number;
  /** The first 50 by name. */
  jobs: string[];
}

export interface JobSource extends SourceView {
  /** In the shapes in which its kind saved them. `runs` is by run ID. */
  evidence: { job: unknown; runs: Record<string, unknown> };
}

export interface Expirable {
  /** Its words went with its run's records, or were blanked. */
  expired?: boolean;
}
