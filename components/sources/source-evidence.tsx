import type { ReactNode } from "react";
import type { JobSource } from "@/lib/protocol/sources";
import { SOURCE_PARTS } from "./source-parts";

export function SourceEvidence({ source }: { source: JobSource }): ReactNode {
  const { Evidence } = SOURCE_PARTS[source.kind];
  return Evidence && <Evidence source={source} />;
}
