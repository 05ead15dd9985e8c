// Which CronJob a Job is of, and what started it.
import { identifier, periodName } from "@/lib/base/fields";
import { ANNOTATIONS, type CronJob, type Job } from "./replies";

export interface Origin {
  by: "schedule" | "resume" | "hand";
  /** At most one of these three places its first run. */
  scheduledAt?: number;
  period?: string;
  follows?: string;
  orderId?: string;
}

/** The controller names a Job after its CronJob and its scheduled time in minutes. */
const SCHEDULED_NAME = /^(.+)-(\d{8})$/;
const MINUTE = 60_000;

export const scheduledName = (cronJob: string, at: number): string => `${cronJob}-${Math.floor(at / MINUTE)}`;

export const keyOf = ({ metadata }: CronJob): string => `${metadata.namespace}/${metadata.name}`;

/** By name, so that it also finds the Jobs that a deleted CronJob of that name has left behind. */
export function cronJobKeyOf({ metadata: { namespace, name, annotations, ownerReferences } }: Job): string | null {
  const cronJob =
    ownerReferences.find(({ kind }) => kind === "CronJob")?.name ??
    annotations[ANNOTATIONS.cronJob] ??
    (annotations[ANNOTATIONS.scheduledAt] && SCHEDULED_NAME.exec(name)?.[1]);
  return cronJob ? `${namespace}/${cronJob}` : null;
}

export function originOf({ metadata: { name, annotations, creationTimestamp } }: Job): Origin {
  const period = periodName.safeParse(annotations[ANNOTATIONS.period]).data;
  const orderId = identifier.safeParse(annotations[ANNOTATIONS.order]).data;
  // A copy of a resume's Job keeps the annotations, and gets another name.
  if (period) return orderId && name.endsWith(orderId) ? { by: "resume", period, orderId } : { by: "hand", period };
  const annotated = Date.parse(annotations[ANNOTATIONS.scheduledAt] ?? "");
  // Before version 1.28 there is no annotation.
  const named = Number(SCHEDULED_NAME.exec(name)?.[2]) * MINUTE;
  if (annotated)
    return { by: Math.floor(annotated / MINUTE) * MINUTE === named ? "schedule" : "hand", scheduledAt: annotated };
  const isRecent = named <= creationTimestamp + MINUTE && named > creationTimestamp - 366 * 1440 * MINUTE;
  return isRecent ? { by: "schedule", scheduledAt: named } : { by: "hand" };
}

/** What a Job's run IDs begin with. People use one name again and again, so theirs get a part of the UID. */
export function stemOf(job: Job): string {
  const { name, uid } = job.metadata;
  return originOf(job).by === "hand" ? `${name}.${uid.slice(0, 8)}` : name;
}
