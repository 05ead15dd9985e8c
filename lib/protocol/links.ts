import type { PlanRequest } from "./plans";

export function jobPath(job: string): string {
  return `/jobs/${encodeURIComponent(job)}`;
}

/** A query, not path segments: a period may be named `..`, which a browser would resolve away. */
export function decisionPath(job: string, period: string): string {
  return `/decision?${new URLSearchParams({ job, period })}`;
}

export function planPath(id: string): string {
  return `/plans/${encodeURIComponent(id)}`;
}

/** The preview of a new plan. With only a job, it is "Run now". */
export function newPlanPath(request: Partial<PlanRequest> & { job: string }): string {
  const given = Object.entries(request).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `/plans/new?${new URLSearchParams(given)}`;
}
