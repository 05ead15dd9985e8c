import type { State, StoppedState } from "@/lib/rules/decision/types";
import type { Batch } from "./batches";
import type { KindHealth } from "./health";
import type { HandedOff, TagView } from "./periods";
import type { OwnName } from "./state-names";

/** How a job looks at a glance. The last three are kinds of "not known to be done". */
export const TILE_KINDS = [
  "unknown",
  "saved_not_notified",
  "stopped_at_input",
  "not_started",
  // For another job's stop, or for its turn in a plan.
  "waiting",
  "resuming",
  "running",
  "due",
  "paused",
  "closed",
  "ok",
  "reported",
  "unconfirmed",
  "no_runs",
] as const satisfies readonly (State | "waiting" | "reported" | "unconfirmed" | "no_runs")[];

export type TileKind = (typeof TILE_KINDS)[number];
export type TileLook = TileKind | OwnName;
export type Tile = [job: string, kind: TileLook];

/** A period's counts. It has no stage's name, which may come out of a record. */
export interface WallItems extends Omit<Batch, "stage"> {
  underWay: boolean;
}

export interface WallProgress {
  period: string;
  items: WallItems;
}

/** A job's worst open stop. */
export interface WallStop {
  job: string;
  period: string;
  state: StoppedState;
  look?: OwnName;
  since: string;
  /** The person who has it. Never a name out of a record. */
  owner: string | null;
  handedOff?: HandedOff;
  /** Its job does not have the wall's tag, and keeps one that has it from running. */
  otherTeam?: true;
  /** The job's open stops, this one included. */
  stops: number;
  /** How many jobs cannot run until this job's stops are settled. */
  waitingJobs?: number;
  items?: WallItems;
  /** Another period of the job, which is working through items now. */
  atWork?: WallProgress;
}

export const batchLines = ({ items, atWork }: WallStop): number => [items, atWork].filter(Boolean).length;

/** All that a wall token can read: names, states, counts and times, and no text of any record, log or note. */
export interface Wall {
  /** When it was read from the database. */
  at: string;
  tag?: TagView;
  /** Open stops in each state. */
  counts: Record<StoppedState, number>;
  /** The worst few, one for each job. */
  stops: WallStop[];
  stoppedJobs: number;
  stoppedPlans: number;
  /** All jobs, by how each looks. */
  jobs: Partial<Record<TileKind, number>>;
  /** The jobs that are not in `stops`: stopped ones first, then by name. Null where there are too many to draw. */
  tiles: Tile[] | null;
  /** The jobs among `tiles` that are working through items now. */
  progress: [job: string, items: WallItems][];
  health: KindHealth[];
}
