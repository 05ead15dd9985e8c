import type { ProbeView } from "@/lib/protocol/probes";
import { doneItem } from "@/lib/rules/decision/checklist";
import type { Finding } from "@/lib/rules/decision/findings";

/** A finding, with who saw it and when. */
export interface Sighting extends Finding {
  agent: string;
  at: string;
  lapsed: boolean;
  /** The checklist item that it bears on, which this stop may not have. */
  item: string | null;
}

const ITEMS = { process: "not_running", host_up: "host_ready", input: "input_ready" } as const;

function itemOf({ probe, stage }: Finding): string | null {
  if (probe !== "artifact" && probe !== "check") return ITEMS[probe];
  return stage ? doneItem(stage) : null;
}

export function sightingsOf({ reports }: ProbeView): Sighting[] {
  return reports.flatMap(({ findings, ...report }) =>
    findings.map((finding) => ({ ...finding, ...report, item: itemOf(finding) })),
  );
}
