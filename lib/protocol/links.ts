export function jobPath(job: string): string {
  return `/jobs/${encodeURIComponent(job)}`;
}

/** A query, not path segments: a period may be named `..`, which a browser would resolve away. */
export function decisionPath(job: string, period: string): string {
  return `/decision?${new URLSearchParams({ job, period })}`;
}
