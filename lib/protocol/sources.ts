import type { Statement } from "@/lib/base/statement";
import type { Locale } from "@/lib/i18n/locales";
import type { PartHealth } from "./health";

export type Localized = Record<Locale, string>;

export interface ResumeWords {
  /** In a job's settings, as one of the ways to resume. */
  choice: Localized;
  /** How a resume is carried out. `{agent}` stands for the name of the job's agent. */
  how: Localized;
  /** Beside the button: that the call is made once, and when it counts as done. */
  once: Localized;
  /** What to do where the answers allow only a start that the system cannot carry out. */
  outOfScope?: Localized;
  /** Where a host claims the orders, and is offline: in place of `how`, and about an order that waits. */
  agentAway?: { how: Localized; order: Localized };
}

/** What every page knows of a connector. */
export interface ConnectorView {
  kind: string;
  title: string;
  resume?: ResumeWords;
  /** It can fetch the end of a failed run's output. */
  hasLastLines: boolean;
  /** The system gives each job's stages, and a person says only what they do. */
  definesStages: boolean;
  /** A late resume asks `same_work`, unless the job is said to work on its own period. */
  mayWorkOnToday: boolean;
}

export interface ConnectionField {
  name: string;
  /** A secret is never shown again, and has to be given again when a `url` changes. */
  type: "text" | "url" | "secret" | "timeZone" | "choice";
  /** A secret of several lines, such as a private key. */
  multiline?: boolean;
  /** It may be left empty. In a change, null takes its value away. */
  optional?: boolean;
  /** The values of a `choice`. The first is chosen at first. */
  choices?: { value: string; label: Localized }[];
  /** It is asked for, and kept, only while that choice has this value. */
  when?: { field: string; is: string };
  label: Localized;
  hint?: Localized;
  placeholder?: string;
}

/** How a polled source is added in Settings. */
export interface SourceForm {
  /** The heading, and the button. */
  add: Localized;
  lead: Localized;
  /** The link to a source's own page. */
  page: Localized;
  /** What the form asks for, in order. A setting that is not listed here is never shown. */
  fields: ConnectionField[];
}

export interface SourceView {
  id: string;
  kind: string;
  name: string;
  /** `unknown` until its first sync. */
  status: PartHealth["status"];
  /** Its last sync failed; or none has come in time; or it was read, and is itself in trouble. */
  trouble: "failed" | "stale" | "reported" | null;
  fault: string | null;
  /** The fault, for a page to translate, unless it is in the source's own words. */
  statement?: Statement;
  /** Its last good sync. */
  syncedAt: string | null;
  staleSeconds: number;
}

export interface SourceListRow extends SourceView {
  jobCount: number;
  /** The first 50 by name. */
  jobs: string[];
}

/** It also has its connector's details. */
export interface PolledSourceView extends SourceView {
  /** For admins: all of the form's fields but the secrets. */
  settings: Record<string, string> | null;
}

/** A polled source's own page. */
export const sourcePath = ({ kind, id }: Pick<SourceView, "kind" | "id">): string => `/settings/sources/${kind}/${id}`;

export interface JobSource extends SourceView {
  /** The source's last sync did not have this job. */
  unlisted: boolean;
  /** In the shapes in which its kind saved them. `runs` is by run ID. */
  evidence: { job: unknown; runs: Record<string, unknown> };
}

export interface Expirable {
  /** Its words went with its run's records, or were blanked. */
  expired?: boolean;
}
