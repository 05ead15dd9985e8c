import { readStatement } from "@/lib/base/cause";
import type { Job } from "@/lib/core/jobs/job";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { PartHealth } from "@/lib/protocol/health";
import type { JobSource, SourceListRow, SourceView } from "@/lib/protocol/sources";
import type { GateFacts } from "@/lib/rules/decision/types";
import { connectorOf } from "./connector";
import { evidenceOf } from "./evidence";

const MOST_JOBS_LISTED = 50;

export function sourceView(source: Source, now: Date): SourceView {
  const { id, kind, name, syncedAt, staleAt, staleSeconds, failedAt, fault } = source;
  const trouble = failedAt ? "failed" : now > staleAt ? "stale" : fault ? "reported" : null;
  const status = trouble ? "error" : syncedAt ? "ok" : "unknown";
  return {
    id,
    kind,
    name,
    status,
    trouble,
    fault,
    statement: readStatement(source.statement),
    syncedAt: syncedAt?.toISOString() ?? null,
    staleSeconds,
  };
}

function liveSources(): Promise<Source[]> {
  return read().source.findMany({ where: { removedAt: null }, orderBy: { createdAt: "asc" } });
}

export async function sourceHealth(now: Date): Promise<PartHealth[]> {
  return (await liveSources()).map((source) => {
    const { name, status, syncedAt, fault, statement } = sourceView(source, now);
    return { kind: "source", name, status, at: syncedAt, cause: fault, statement };
  });
}

export async function listSources(actor: Actor, now: Date): Promise<SourceListRow[]> {
  requireRole(actor, "viewer");
  const rows: SourceListRow[] = [];
  for (const source of await liveSources()) {
    const where = { sourceId: source.id };
    const jobs = await read().job.findMany({
      where,
      select: { name: true },
      orderBy: { key: "asc" },
      take: MOST_JOBS_LISTED,
    });
    rows.push({
      ...sourceView(source, now),
      jobs: jobs.map(({ name }) => name),
      jobCount: await read().job.count({ where }),
    });
  }
  return rows;
}

async function viewOfJob({ sourceId }: Job, now: Date): Promise<SourceView | null> {
  const source = sourceId && (await read().source.findUnique({ where: { id: sourceId } }));
  return source ? sourceView(source, now) : null;
}

export function isLeftOut(jobSyncedAt: Date | null, sourceSyncedAt: Date | string | null): boolean {
  return !!jobSyncedAt && !!sourceSyncedAt && jobSyncedAt < new Date(sourceSyncedAt);
}

/** Whether its source's last sync did not have it. */
export async function isUnlisted(job: Job, now: Date): Promise<boolean> {
  const view = await viewOfJob(job, now);
  return !!view && isLeftOut(job.sourceSyncedAt, view.syncedAt);
}

export async function sourceOfJob(job: Job, runIds: string[], now: Date): Promise<JobSource | null> {
  const view = await viewOfJob(job, now);
  return (
    view && {
      ...view,
      unlisted: isLeftOut(job.sourceSyncedAt, view.syncedAt),
      evidence: await evidenceOf(job.id, runIds),
    }
  );
}

/** One that is read, and only reports trouble of its own, hides no run. */
export async function isSourceDown(job: Job, now: Date): Promise<boolean> {
  // Its own time can be up while the source is well: the syncs could not read this job.
  if (job.sourceId && job.sourceStaleAt && now > job.sourceStaleAt) return true;
  const view = await viewOfJob(job, now);
  return view !== null && view.status !== "ok" && view.trouble !== "reported";
}

/** What sentences call the system that runs a job, and what it is going to do for this period by itself. */
export async function plansOfSource(
  { job, runs, row }: { job: Job; runs: { runId: string }[]; row: { dueAt: Date | null } },
  now: Date,
): Promise<{ system: string | null; queuedAtSource?: GateFacts["queuedAtSource"] }> {
  const view = await viewOfJob(job, now);
  if (!view) return { system: null };
  const connector = connectorOf(view.kind);
  const runIds = runs.map(({ runId }) => runId);
  return {
    system: connector.shortTitle ?? connector.title,
    queuedAtSource: await connector.queuedWork?.(job, runIds, now, row.dueAt),
  };
}
