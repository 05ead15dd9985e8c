import type { Finding } from "@/lib/rules/decision/findings";
import type { ItemFinding } from "@/lib/rules/decision/items";
import type { Artifact, Input, RunStatus } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import type { StoppedState } from "@/lib/rules/decision/types";

/** Like an order, it names things and carries no command. Its locations come from records: trust only the host's own. */
export interface ProbeRequest {
  /** The same until there is something new to look at. */
  id: string;
  job: string;
  period: string;
  version: number;
  round: number;
  state: StoppedState;
  dueAt: string | null;
  stages: Stage[];
  /** The run whose output a person has asked to see. Without this, the host sends none. */
  outputOf?: string;
  /** Some of the items in doubt. The host looks up only those that its own journal has. */
  items?: { stage: string; id: string }[];
  /** Oldest first, without refused starts. */
  runs: {
    runId: string;
    status: RunStatus;
    host: string | null;
    finished: string[];
    input: Input;
    artifact: Artifact;
  }[];
}

/** What an item's own check saw. */
export interface ItemLookup {
  stage: string;
  id: string;
  result: ItemFinding;
  detail?: string;
}

export interface ProbeView {
  /** Each agent's latest, for the present version. A lapsed report blocks nothing. */
  reports: { agent: string; at: string; lapsed: boolean; findings: Finding[] }[];
  /** No agent has answered since the stop, or since "Check again". */
  waiting: boolean;
}

/** The end of a run's output. `text` is null where that host has none. */
export interface HostOutput {
  runId: string;
  text: string | null;
}

/** What came of "Show the output". With `failed`, the agent answered and left the output out. */
export interface OutputView {
  status: "not_asked" | "waiting" | "fetched" | "none" | "failed";
  runId: string | null;
  text: string | null;
  /** Who answered, and when. */
  agent: string | null;
  at: string | null;
}
