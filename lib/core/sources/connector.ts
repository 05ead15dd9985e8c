import type { z } from "zod";
import { because, type Cause } from "@/lib/base/cause";
import { mustGet } from "@/lib/base/collections";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { textOf, type Phrase } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import type { Prisma, Source, Tx } from "@/lib/platform/database/driver";
import type { Route } from "@/lib/platform/http/route";
import type { Delivery } from "@/lib/platform/outgoing/post-once";
import type { AttemptEvidence, JobEvidence, LastLines } from "@/lib/protocol/attempts";
import type { JobInput } from "@/lib/protocol/job-definition";
import { isOwnWay, type ResumeWay, type OrderView } from "@/lib/protocol/orders";
import type { RunRecord } from "@/lib/protocol/record-schema";
import type { ConnectorView, ResumeWords, SourceForm } from "@/lib/protocol/sources";
import type { GateFacts, ResumeOffer, ResumeScope } from "@/lib/rules/decision/types";

type Column<Table extends Prisma.ModelName> = keyof Prisma.TypeMap["model"][Table]["payload"]["scalars"];

/** `reachMs` is how far ahead the column may rightly be. */
export type TimeColumn = { [Table in Prisma.ModelName]: [Table, Column<Table>, reachMs?: number] }[Prisma.ModelName];

export type AnySettings = Record<string, unknown>;

/** Another system whose runs are read again and again. Each instance of it that is added is a source. */
export interface Connector<Settings extends AnySettings = AnySettings, Cursor = unknown> {
  /** It stands in addresses, and is the `resume.via` of the jobs that the connector resumes. */
  kind: string;
  /** The product's own name, the same in every language. */
  title: string;
  /** What sentences call it, where the title is long. */
  shortTitle?: string;
  /** Its jobs' stages are the system's, each as `save` until a person says what it does. */
  definesStages?: boolean;
  /** Without it, the system's host sends its readings to the connector's own `routes`. */
  polling?: Polling<Settings, Cursor>;
  /** Without it, its jobs are resumed by hand. */
  resume?: Resuming<Settings, Cursor>;
  /** What the system is going to do for a period by itself, so that a person must not do it too. */
  queuedWork?(job: Job, runIds: string[], now: Date, dueAt: Date | null): Promise<GateFacts["queuedAtSource"]>;
  /** Fetches the end of what a run's failed parts printed, when a person asks. It is masked, and is not stored. */
  lastLines?(asked: LinesAsked<Settings>): Promise<LastLines[]>;
  routes?: Route[];
  /** The columns of its own tables that a fast clock can leave in the future. */
  timeColumns?: TimeColumn[];
  /** Its own tables that have a `jobId`, whose rows go when that job is deleted. */
  jobTables?: Prisma.ModelName[];
}

export interface Polling<Settings extends AnySettings, Cursor> {
  /** They are stored encrypted. Give none a default, which a change of the others would put back. */
  settings: z.ZodObject & z.ZodType<Settings>;
  form: SourceForm;
  /** Tries the settings before they are saved. */
  check(settings: Settings): Promise<unknown>;
  /** One server at a time calls it. The cursor is null at first, and moves only when a whole reading is stored. */
  poll(call: Poll<Settings, Cursor>): Promise<Reading<Cursor>>;
  /** More fields for `GET /api/v1/KIND/{id}` and for the source's page. */
  details?(source: Source): Promise<object>;
  /** For the OpenAPI document, in place of the usual ones. */
  summaries?: Record<"add" | "read" | "change" | "sync", string>;
}

export interface Poll<Settings, Cursor> {
  source: Source;
  settings: Settings;
  cursor: Cursor | null;
  /** Aborted when the server stops. */
  signal: AbortSignal;
  /** By run ID, the evidence that is stored for those of these runs that have any. `key` is the job's ID in the source. */
  stored(key: string, runIds: string[]): Promise<Map<string, AttemptEvidence>>;
}

/** Thrown where the system cannot be read. Its message is shown to every viewer, so it names neither the address nor a secret. */
export class SourceFault extends Error {
  /** `notBefore` is for a system that has asked not to be called until then. */
  constructor(
    readonly phrase: Phrase,
    readonly notBefore?: Date,
  ) {
    super(textOf(phrase));
  }
}

export interface SourceJob {
  /** Its ID in the source. */
  key: string;
  /** A valid job name. A job keeps the name that it first got. */
  name: string;
  /** The connector's kind where it can resume this job, or else `by_hand`. */
  way: ResumeWay;
  definition: Omit<JobInput, "resume">;
}

/** One that is given again is stored once. */
export interface PolledRecord extends Omit<RunRecord, "job"> {
  /** The scheduled time that the run is for. With a cron schedule it names the period, in place of `period`. */
  scheduledAt?: string;
  /** The ID of the run that it runs again, and whose period it therefore has. */
  follows?: string;
  /**
   * With it, the record is all that is known of the run, and is stored only when it has changed. Give a running run in
   * every reading, without `lastSeenAt`: the framework keeps it alive, and each of its records later than the last.
   */
  evidence?: AttemptEvidence;
}

export interface PolledJob extends SourceJob {
  /** A run comes after the one that it follows. */
  records: PolledRecord[];
  evidence?: JobEvidence;
}

export interface LinesAsked<Settings> {
  settings: Settings;
  job: JobEvidence;
  attempt: AttemptEvidence;
}

export type Reading<Cursor> = {
  cursor: Cursor;
  /** It was read in full, and is itself in trouble. */
  fault?: Phrase | null;
  /** The system is to be left alone until then, as when little is left of its rate limit. */
  notBefore?: Date;
} & (
  | { /** Every job that the system has. The slots of one that is left out stay unknown. */ jobs: PolledJob[] }
  | {
      /** For a connector with tables of its own, which links its jobs and adds their records itself. */
      store(tx: Tx, source: Source, now: Date): Promise<void>;
      /** The jobs that could not be read, by their IDs in the source. */
      unreadKeys: string[];
    }
);

export interface Resuming<Settings, Cursor> {
  /** Which starts the system can really carry out. */
  scope: ResumeScope;
  words: ResumeWords;
  /** What it starts may read the clock and not its period, so a late resume asks `same_work`. */
  mayWorkOnToday?: boolean;
  /** What the system can run again now, for a period with these runs. The gate opens for nothing else. */
  offers?(job: Job, runIds: string[], now: Date): Promise<ResumeOffer[]>;
  /**
   * Runs under the period's lock, and calls nothing. It gives the call, which is made once, or says why there can be
   * none. The new run's record names `order.id`. Without it, the system's host claims the orders.
   */
  prepare?(resume: Resume<Settings, Cursor>): ResumeCall | NotSent | Promise<ResumeCall | NotSent>;
}

export interface Resume<Settings, Cursor> {
  settings: Settings;
  cursor: Cursor | null;
  job: Job;
  /** The run that stopped. A missed start has none. */
  runId: string | null;
  order: OrderView;
  /** What the connector gave for the job and for that run, if it gives evidence with its records. */
  evidence: { job: JobEvidence | null; attempt: AttemptEvidence | null };
}

/** Only a 2xx answer counts as taken, and only `not_sent` as certainly not begun. All else leaves the order unknown. */
export type ResumeCall = () => Promise<Delivery>;
export type NotSent = { outcome: "not_sent" } & Cause;

export const notSent = (cause: Phrase): NotSent => ({ outcome: "not_sent", ...because(cause) });

const known = oncePerProcess("connectors", () => new Map<string, Connector>());

export function setConnectors(connectors: Connector[]): void {
  for (const connector of connectors) known.set(connector.kind, connector);
}

export const allConnectors = (): Connector[] => [...known.values()];

export const connectorOf = (kind: string): Connector => mustGet(known, kind);

/** Our own ways of resuming have none. */
export const resumingOf = (via: ResumeWay): Connector["resume"] =>
  isOwnWay(via) ? undefined : connectorOf(via).resume;

export function connectorViews(): ConnectorView[] {
  return allConnectors().map(({ kind, title, resume, lastLines, definesStages = false }) => ({
    kind,
    title,
    resume: resume?.words,
    hasLastLines: !!lastLines,
    definesStages,
    mayWorkOnToday: !!resume?.mayWorkOnToday,
  }));
}

/** By kind, for the connectors that are polled. */
export function sourceForms(): Record<string, SourceForm> {
  return Object.fromEntries(allConnectors().flatMap(({ kind, polling }) => (polling ? [[kind, polling.form]] : [])));
}
