/** Triage with one job's stops, each in a row of its own. */
export function stopsPath(job: string): string {
  return `/?${new URLSearchParams({ job })}`;
}
