import { chunks, groupBy, mustGet } from "@/lib/base/collections";
import { pagesNobody, type Job } from "@/lib/core/jobs/job";
import { jobsWaitingFor } from "@/lib/core/periods/downstream";
import { periodId } from "@/lib/core/periods/period";
import { PERIOD_COUNT } from "@/lib/core/periods/stops-matching";
import { dropReminders, enqueue } from "@/lib/features/outbox/enqueue";
import type { Notice } from "@/lib/features/outbox/routing";
import { announce } from "@/lib/platform/database/changes";
import type { Alert, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, placesFor, query, saveRows } from "@/lib/platform/database/sql";
import { alertDelays, type AlertDelays } from "./delays";
import { nextStep, type AlertNews, type DueNotice } from "./next-step";
import { countOpenStops, isStop, leadingStops, totalOf } from "./open-stop";
import { recoveryNotice } from "./recovery-notice";
import { stopNotice } from "./stop-notice";

/** The jobs whose alerts have to be looked at, by ID. */
export type AlertsToAdvance = Map<number, { job: Job; happened: AlertNews }>;

function isFrequent(
  { definition: { schedule }, nextLookAt }: Job,
  happened: AlertNews,
  delays: AlertDelays,
  now: Date,
): boolean {
  // With no schedule to go by, a stop that the next run has covered is the sign.
  if (!schedule) return !!happened.superseded;
  return nextLookAt !== null && nextLookAt.getTime() - now.getTime() <= delays.calm;
}

async function stopNotices(tx: Tx, told: (DueNotice & { alert: Alert; job: Job })[], now: Date): Promise<Notice[]> {
  const ownerIds = [...new Set(told.flatMap(({ why, stop }) => (why !== "taken" && stop.ownerId) || []))];
  const owners =
    ownerIds.length > 0 ? await tx.user.findMany({ where: { id: { in: ownerIds }, removedAt: null } }) : [];
  const counts = await countOpenStops([...new Set(told.map(({ alert }) => alert.id))]);
  const notices: Notice[] = [];
  for (const telling of told) {
    const owner = telling.why === "taken" ? undefined : owners.find(({ id }) => id === telling.stop.ownerId);
    const stops = totalOf((counts.get(telling.alert.id) ?? []).filter(({ alertPhase }) => isStop(alertPhase)));
    const others = stops - (isStop(telling.stop.alertPhase) ? 1 : 0);
    notices.push({ ...stopNotice(telling, others, await jobsWaitingFor(telling.job, now)), person: owner?.email });
  }
  return notices;
}

/** Also notes in each alert how its periods ended. */
async function recoveryNotices(tx: Tx, closed: Alert[], touched: AlertsToAdvance): Promise<Notice[]> {
  if (closed.length === 0) return [];
  const counts: { alertId: string; reason: string; periods: number }[][] = [];
  for (const some of chunks(closed, IDS_AT_ONCE)) {
    const sql = `SELECT "alertId", "reason", ${PERIOD_COUNT} AS "periods" FROM "Period" p WHERE "alertId" IN (${placesFor(some)})
      GROUP BY "alertId", "reason" ORDER BY "reason"`;
    counts.push(await query(sql, ...some.map(({ id }) => id)));
  }
  const byAlert = groupBy(counts.flat(), (count) => count.alertId);
  for (const alert of closed) {
    alert.endings = JSON.stringify(Object.fromEntries((byAlert.get(alert.id) ?? []).map((n) => [n.reason, n.periods])));
  }
  const raised = closed.filter((alert) => alert.raisedAt);
  const idOf = (alert: Alert): string => periodId({ id: alert.jobId }, alert.period);
  const rows = await tx.period.findMany({ where: { id: { in: raised.map(idOf) } } });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return raised.map((alert) => recoveryNotice(alert, mustGet(touched, alert.jobId).job, mustGet(byId, idOf(alert))));
}

/** Moves these jobs' open alerts on, and stores what is to be told with them. The jobs must be locked. */
export async function advanceAlerts(tx: Tx, touched: AlertsToAdvance, now: Date): Promise<void> {
  if (touched.size === 0) return;
  const delays = alertDelays();
  const alerts = await tx.alert.findMany({ where: { jobId: { in: [...touched.keys()] }, closedAt: null } });
  const named = [...touched.values()].flatMap(({ job, happened: { resumeStopped, released, taken } }) =>
    [resumeStopped, released, taken].flatMap((name) => (name === undefined ? [] : periodId(job, name))),
  );
  const stops = await leadingStops(
    alerts.map(({ id }) => id),
    named,
    now,
  );
  const told = alerts.flatMap((alert) => {
    const { job, happened } = mustGet(touched, alert.jobId);
    const open = stops.get(alert.id) ?? [];
    const muted = pagesNobody(job, now) !== null;
    const tellings = nextStep(
      alert,
      { open, happened, muted, frequent: isFrequent(job, happened, delays, now) },
      delays,
      now,
    );
    if (tellings.length > 0 || alert.closedAt) announce("job", job.name);
    return tellings.map((telling) => ({ ...telling, alert, job }));
  });
  const closed = alerts.filter((alert) => alert.closedAt);
  const notices = [...(await stopNotices(tx, told, now)), ...(await recoveryNotices(tx, closed, touched))];
  // These have no stop left, and their recovery waits for a run to end or for the job to stay well.
  const lulled = alerts.filter(
    ({ id, raisedAt, closedAt }) => raisedAt && !closedAt && !stops.get(id)?.some((stop) => isStop(stop.alertPhase)),
  );
  await dropReminders(
    tx,
    lulled.map(({ id }) => id),
    now,
  );
  await saveRows(tx, "Alert", alerts);
  if (notices.length > 0) await enqueue(tx, notices, now);
}
