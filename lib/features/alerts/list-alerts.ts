import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { jobName } from "@/lib/base/fields";
import { pagesNobody, type Job } from "@/lib/core/jobs/job";
import { findJob, jobsById } from "@/lib/core/jobs/load-jobs";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Alert } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import type { AlertStatus, AlertView, Endings } from "@/lib/protocol/alerts";
import type { Page } from "@/lib/protocol/periods";
import { countOpenStops, isStop, totalOf, type OpenCount } from "./open-stop";

export const alertsQuery = paging.extend({ job: jobName.optional(), open: z.stringbool().optional() });

function statusOf(alert: Alert, job: Job, open: OpenCount[], now: Date): AlertStatus {
  if (alert.closedAt) return "closed";
  if (open.length === 0) return "calming";
  const stops = open.filter((stop) => isStop(stop.alertPhase));
  if (stops.length === 0) return "running";
  const untaken = stops.filter((stop) => stop.owner === null);
  return pagesNobody(job, now) ?? (untaken.length === 0 ? "taken" : alert.callingAt ? "calling" : "held");
}

export async function alertViews(alerts: Alert[], now: Date): Promise<AlertView[]> {
  const jobs = await jobsById(alerts.map((alert) => alert.jobId));
  const stops = await countOpenStops(alerts.flatMap((alert) => (alert.closedAt ? [] : alert.id)));
  return alerts.map((alert) => {
    const job = mustGet(jobs, alert.jobId);
    const open = stops.get(alert.id) ?? [];
    const status = statusOf(alert, job, open, now);
    return {
      id: alert.id,
      job: job.name,
      period: alert.period,
      status,
      openPeriods: totalOf(open),
      owners: [...new Set(open.flatMap((stop) => stop.owner ?? []))],
      openedAt: alert.openedAt.toISOString(),
      raisedAt: alert.raisedAt?.toISOString() ?? null,
      remindedAt: alert.remindedAt?.toISOString() ?? null,
      escalatedAt: alert.escalatedAt?.toISOString() ?? null,
      nextAt: pagesNobody(job, now) && status !== "calming" ? null : (alert.nextLookAt?.toISOString() ?? null),
      closedAt: alert.closedAt?.toISOString() ?? null,
      endings: JSON.parse(alert.endings ?? "null") as Endings | null,
    };
  });
}

/** Newest first. */
export async function listAlerts(
  actor: Actor,
  { job, open, cursor, limit }: z.infer<typeof alertsQuery>,
  now: Date,
): Promise<Page<AlertView>> {
  requireRole(actor, "viewer");
  const rows = await read().alert.findMany({
    where: {
      id: { lt: readCursor(z.uuid(), cursor) },
      jobId: job === undefined ? undefined : (await findJob(job)).id,
      closedAt: open === undefined ? undefined : open ? null : { not: null },
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const page = pageOf(rows, limit, (alert) => alert.id);
  return { ...page, items: await alertViews(page.items, now) };
}
