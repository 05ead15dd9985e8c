import { type Actor, hasRole } from "@/lib/access/actor";
import type { Job as JobRow } from "@/lib/db/driver";
import { isCron } from "@/lib/schedule/types";
import type { JobDefinition } from "./definition";
import type { JobView } from "./views";

export interface Pause {
  from: number;
  to: number | null;
  by: string;
  reason: string | null;
  /** How it was set, which decides who can lift it and how. */
  origin: "person" | "person_definition" | "token";
}

export interface Job extends Omit<JobRow, "definition" | "pauses" | "pendingChange" | "notepad"> {
  definition: JobDefinition;
  /** Oldest first. Only the last can be open. */
  pauses: Pause[];
  pendingChange: JobView["pendingChange"];
  notepad: JobView["notepad"];
}

export function jobFromRow(row: JobRow): Job {
  return {
    ...row,
    definition: JSON.parse(row.definition) as Job["definition"],
    pauses: JSON.parse(row.pauses) as Job["pauses"],
    pendingChange: JSON.parse(row.pendingChange ?? "null") as Job["pendingChange"],
    notepad: JSON.parse(row.notepad ?? "null") as Job["notepad"],
  };
}

export function rowFromJob<Fields extends Omit<Job, "id">>(job: Fields): Omit<JobRow, "id"> {
  return {
    ...job,
    watched: job.definition.schedule !== null,
    paused: openPause(job) !== null,
    definition: JSON.stringify(job.definition),
    pauses: JSON.stringify(job.pauses),
    pendingChange: job.pendingChange && JSON.stringify(job.pendingChange),
    notepad: job.notepad && JSON.stringify(job.notepad),
  };
}

export function openPause({ pauses }: Pick<Job, "pauses">): Pause | null {
  const last = pauses.at(-1);
  return last?.to === null ? last : null;
}

export function wasPausedAt({ pauses }: Job, time: number): boolean {
  return pauses.some(({ from, to }) => from <= time && time < (to ?? Infinity));
}

export function timeZoneOf({ definition: { schedule } }: Job): string | null {
  return isCron(schedule) ? schedule.timeZone : null;
}

/** An agent asks again at least every 25 seconds. */
const AGENT_ONLINE_MS = 45_000;

export function agentOnline({ agentSeenAt }: Job, now: Date): boolean {
  return agentSeenAt !== null && now.getTime() - agentSeenAt.getTime() < AGENT_ONLINE_MS;
}

export function withoutAddress(definition: JobDefinition): JobDefinition {
  return definition.resume.url ? { ...definition, resume: { ...definition.resume, url: null } } : definition;
}

export function jobView(job: Job, reader: Actor, now: Date): JobView {
  const pause = openPause(job);
  return {
    name: job.name,
    ...(hasRole(reader, "admin") ? job.definition : withoutAddress(job.definition)),
    confirmed: job.confirmed,
    paused: pause !== null,
    pause: pause && { since: new Date(pause.from).toISOString(), by: pause.by, reason: pause.reason },
    pendingChange: job.pendingChange,
    notepad: job.notepad,
    webhookSecretSet: job.webhookSecret !== null,
    agent: job.agentSeenAt && {
      name: job.agentName ?? "",
      seenAt: job.agentSeenAt.toISOString(),
      online: agentOnline(job, now),
    },
  };
}
