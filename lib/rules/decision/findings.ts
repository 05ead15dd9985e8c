import type { Statement } from "@/lib/base/statement";

export const PROBES = ["process", "host_up", "input", "artifact", "check"] as const;
export const FINDING_RESULTS = ["found", "absent", "differs", "cannot_tell"] as const;

/**
 * What one read-only look on the job's host saw. `absent` means certainly not there: a look that failed is `cannot_tell`.
 *
 * - `process`: a process of an earlier run lives.
 * - `host_up`: the host was up at the slot.
 * - `input`: the input is there and readable. `differs`: it has changed since the run read it.
 * - `artifact`: the file is there, with the recorded hash if there is one. `differs`: it has another.
 * - `check`: the stage's own command found its result at the destination.
 */
export interface Finding {
  probe: (typeof PROBES)[number];
  result: (typeof FINDING_RESULTS)[number];
  /** Set for `artifact` and `check`. */
  stage?: string;
  runId?: string;
  /** An error, or the last line that a check printed. */
  detail?: string;
  /** Set if the product wrote the detail. */
  detailStatement?: Statement;
  location?: string;
  modifiedAt?: string;
  bytes?: number;
  rows?: number;
  sha256?: string;
  bootedAt?: string;
  pids?: number[];
}

/** One agent's latest findings about the period's present version. */
export interface ProbeReport {
  agent: string;
  at: number;
  findings: Finding[];
}

export interface Disagreement {
  item: string;
  probe: Finding["probe"];
  result: Finding["result"];
}
