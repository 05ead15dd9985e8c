import { isDeepStrictEqual } from "node:util";
import { memoize } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import { hasRole } from "@/lib/platform/access/actor";
import type { Job as JobRow, Period as PeriodRow } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { defaultDefinition, type JobDefinition, type JobInput } from "@/lib/protocol/job-definition";
import { namesOf } from "@/lib/protocol/job-names";
import type { ArchiveView, HostView, JobView } from "@/lib/protocol/jobs";
import { isOwnWay, type ResumeWay } from "@/lib/protocol/orders";
import type { ConfirmedRanges } from "@/lib/rules/decision/ranges";
import type { Stage } from "@/lib/rules/decision/stages";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import { forReader } from "./job-data";

export interface Pause {
  from: number;
  /** Set once it has been lifted. */
  to: number | null;
  /** When it ends by itself. */
  until?: number;
  by: string;
  reason: string | null;
  /** Set where the server wrote the reason. */
  reasonStatement?: Statement;
  /** How it was set, which decides who can lift it and how. */
  origin: "person" | "person_definition" | "token";
}

/** A schedule that has been replaced, and the time in which it held. */
export interface FormerSchedule extends Pick<JobDefinition, "period"> {
  schedule: Schedule;
  from: number;
  to: number;
}

export interface JobHost extends HostView {
  /** By run ID, the names of the variables whose values differ in this host's latest start. */
  changedVariables: Record<string, string[]>;
}

type JsonColumn =
  | "definition"
  | "pauses"
  | "formerSchedules"
  | "formerStages"
  | "personFields"
  | "rejectedChange"
  | "pendingChange"
  | "notepad"
  | "runner"
  | "hosts"
  | "formerNames"
  | "archive"
  | "plannedPause"
  | "ranges";

export interface Job extends Omit<JobRow, JsonColumn> {
  definition: JobDefinition;
  /** Oldest first. Only the last can be open. */
  pauses: Pause[];
  /** The latest few, oldest first. */
  formerSchedules: FormerSchedule[];
  formerStages: Stage[];
  personFields: string[] | null;
  rejectedChange: JobInput;
  pendingChange: JobView["pendingChange"];
  notepad: JobView["notepad"];
  runner: JobView["runner"];
  hosts: JobHost[];
  /** Oldest first. A job that has gone back to a name has it here too. */
  formerNames: string[];
  /** `returned` marks a job that came back by itself, until a person has seen to it. */
  archive: (ArchiveView & { endedAt?: string; returned?: boolean }) | null;
  plannedPause: Pause | null;
  ranges: ConfirmedRanges[];
}

const DEFINITIONS_KEPT = 12_000;

/** Every record needs its job's definition. What is inside one is shared among its readers, so it is frozen. */
const parseDefinition = memoize(DEFINITIONS_KEPT, (json: string): JobDefinition => {
  const stored = JSON.parse(json, (_, value: unknown) => Object.freeze(value)) as JobDefinition;
  // A definition that an earlier release stored lacks the fields that were added since.
  return { ...defaultDefinition(new Date(stored.since)), ...stored };
});

export function jobFromRow(row: JobRow): Job {
  return {
    ...row,
    definition: { ...parseDefinition(row.definition) },
    pauses: JSON.parse(row.pauses) as Job["pauses"],
    formerSchedules: JSON.parse(row.formerSchedules ?? "[]") as Job["formerSchedules"],
    formerStages: JSON.parse(row.formerStages ?? "[]") as Job["formerStages"],
    personFields: JSON.parse(row.personFields ?? "null") as Job["personFields"],
    rejectedChange: JSON.parse(row.rejectedChange ?? "{}") as Job["rejectedChange"],
    pendingChange: JSON.parse(row.pendingChange ?? "null") as Job["pendingChange"],
    notepad: JSON.parse(row.notepad ?? "null") as Job["notepad"],
    runner: JSON.parse(row.runner ?? "null") as Job["runner"],
    hosts: JSON.parse(row.hosts ?? "[]") as Job["hosts"],
    formerNames: JSON.parse(row.formerNames ?? "[]") as Job["formerNames"],
    archive: JSON.parse(row.archive ?? "null") as Job["archive"],
    plannedPause: JSON.parse(row.plannedPause ?? "null") as Job["plannedPause"],
    ranges: JSON.parse(row.ranges ?? "[]") as Job["ranges"],
  };
}

export function rowFromJob<Fields extends Omit<Job, "id">>(job: Fields): Omit<JobRow, "id"> {
  const pause = openPause(job);
  return {
    ...job,
    watched: job.definition.schedule !== null,
    paused: pause !== null,
    pauseEndsAt: pause?.until ? new Date(pause.until) : null,
    formerSchedules: JSON.stringify(job.formerSchedules),
    formerStages: JSON.stringify(job.formerStages),
    personFields: job.personFields && JSON.stringify(job.personFields),
    rejectedChange: JSON.stringify(job.rejectedChange),
    definition: JSON.stringify(job.definition),
    pauses: JSON.stringify(job.pauses),
    pendingChange: job.pendingChange && JSON.stringify(job.pendingChange),
    notepad: job.notepad && JSON.stringify(job.notepad),
    runner: job.runner && JSON.stringify(job.runner),
    hosts: job.hosts.length > 0 ? JSON.stringify(job.hosts) : null,
    formerNames: job.formerNames.length > 0 ? JSON.stringify(job.formerNames) : null,
    archive: job.archive && JSON.stringify(job.archive),
    plannedPause: job.plannedPause && JSON.stringify(job.plannedPause),
    pauseStartsAt: job.plannedPause && new Date(job.plannedPause.from),
    ranges: job.ranges.length > 0 ? JSON.stringify(job.ranges) : null,
  };
}

export function openPause({ pauses }: Pick<Job, "pauses">): Pause | null {
  const last = pauses.at(-1);
  return last?.to === null ? last : null;
}

export function wasPausedAt({ pauses, plannedPause }: Job, time: number): boolean {
  const covers = ({ from, to, until }: Pause): boolean => from <= time && time < (to ?? until ?? Infinity);
  return pauses.some(covers) || (plannedPause !== null && covers(plannedPause));
}

export function goesBy(job: Pick<Job, "name" | "formerNames">, name: string): boolean {
  return namesOf(job).some((each) => jobKey(each) === jobKey(name));
}

export function pagesNobody(job: Job, now: Date): "paused" | "summary" | null {
  if (wasPausedAt(job, now.getTime())) return "paused";
  return job.definition.alerts === "summary" ? "summary" : null;
}

export function calendarOf({ definition: { schedule } }: Job): string | null {
  return (isCron(schedule) && schedule.calendar) || null;
}

/** With a calendar, only the watcher says so, as it passes the slot: the calendar can change until then, and not after. */
export function isKnownToBeDue(job: Job, slot: number): boolean {
  return slot >= Date.parse(job.definition.since) && !calendarOf(job);
}

/** The reverse, for a period: it has a slot, and the watcher has not made it due. */
export function isDayOff(job: Job, { slotAt, dueAt }: Pick<PeriodRow, "slotAt" | "dueAt">): boolean {
  return slotAt !== null && dueAt === null && calendarOf(job) !== null;
}

/** So that a record which arrives after a change is still placed by the schedule under which its run began. */
export function scheduleAt(job: Job, time: number): Pick<JobDefinition, "schedule" | "period"> {
  return replacedScheduleAt(job, time) ?? job.definition;
}

/** The schedule that held at this time, if it was another than the job's present one. */
export function replacedScheduleAt(job: Job, time: number): FormerSchedule | undefined {
  const { schedule, period } = job.definition;
  const former = job.formerSchedules.find(({ from, to }) => from <= time && time < to);
  return former && !isDeepStrictEqual([former.schedule, former.period], [schedule, period]) ? former : undefined;
}

export function timeZoneOf({ definition: { schedule } }: Job): string | null {
  return isCron(schedule) ? schedule.timeZone : null;
}

/** An agent asks again at least every 25 seconds. */
const AGENT_ONLINE_MS = 45_000;

export function agentOnline({ agentSeenAt }: Pick<Job, "agentSeenAt">, now: Date): boolean {
  return agentSeenAt !== null && now.getTime() - agentSeenAt.getTime() < AGENT_ONLINE_MS;
}

export function withoutAddress(definition: JobDefinition): JobDefinition {
  return definition.resume.url ? { ...definition, resume: { ...definition.resume, url: null } } : definition;
}

export function jobView(job: Job, reader: Actor, now: Date): JobView {
  const pause = openPause(job);
  const { archive, plannedPause } = job;
  const archived = archive && { at: archive.at, by: archive.by, reason: archive.reason };
  const expected = job.ranges.at(-1);
  return {
    name: job.name,
    formerNames: job.formerNames,
    archive: job.archivedAt && archived,
    returned: archived && archive?.returned && archive.endedAt ? { ...archived, returnedAt: archive.endedAt } : null,
    plannedPause: plannedPause && {
      from: new Date(plannedPause.from).toISOString(),
      until: plannedPause.until ? new Date(plannedPause.until).toISOString() : null,
      by: plannedPause.by,
      reason: plannedPause.reason,
    },
    expected:
      expected && Object.keys(expected.ranges).length > 0
        ? { ranges: expected.ranges, by: expected.by, at: new Date(expected.at).toISOString() }
        : null,
    ...(hasRole(reader, "admin") ? job.definition : withoutAddress(job.definition)),
    confirmed: job.confirmed,
    paused: pause !== null,
    pause: pause && {
      since: new Date(pause.from).toISOString(),
      until: pause.until ? new Date(pause.until).toISOString() : null,
      by: pause.by,
      reason: pause.reason,
      ...(pause.reasonStatement && { reasonStatement: pause.reasonStatement }),
    },
    pendingChange: job.pendingChange,
    ...forReader(reader, { notepad: job.notepad }),
    webhookSecretSet: job.webhookSecret !== null,
    resumeWay: resumeWayOf(job),
    source: job.sourceId ? { id: job.sourceId, key: job.sourceKey ?? "", way: job.sourceWay as ResumeWay } : null,
    agent: job.agentSeenAt && {
      name: job.agentName ?? "",
      seenAt: job.agentSeenAt.toISOString(),
      online: agentOnline(job, now),
    },
    runner: job.runner,
    hosts: job.hosts.map(({ key, name, seenAt, clockAheadSeconds }) => ({ key, name, seenAt, clockAheadSeconds })),
  };
}

/** How a resume would really go. A source's job has no runner to take a command, and what its source can do may change. */
export function resumeWayOf(job: { definition: JobDefinition; sourceWay: string | null }): ResumeWay {
  const { via } = job.definition.resume;
  if (!isOwnWay(via)) return job.sourceWay ?? "by_hand";
  return via === "manual" ? (job.sourceWay ?? via) : via;
}
