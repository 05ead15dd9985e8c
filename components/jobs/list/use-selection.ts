import { useState } from "react";
import type { JobListRow } from "@/lib/protocol/job-list";

export interface Selection {
  /** Always among the rows in view. */
  jobs: JobListRow[];
  has: (job: JobListRow) => boolean;
  /** With `asRange`, all the rows from the one that was last toggled. */
  toggle: (job: JobListRow, asRange: boolean) => void;
  setAll: (selected: boolean) => void;
}

export function useSelection(rows: JobListRow[]): Selection {
  const [names, setNames] = useState<ReadonlySet<string>>(new Set());
  const [lastToggled, setLastToggled] = useState<string>();
  const has = ({ name }: JobListRow): boolean => names.has(name);
  const jobs = rows.filter(has);
  const select = (selected: JobListRow[]): void => setNames(new Set(selected.map(({ name }) => name)));
  // A job that has left the view does not come back selected.
  if (jobs.length < names.size) select(jobs);

  function toggle(job: JobListRow, asRange: boolean): void {
    const at = rows.indexOf(job);
    const last = asRange ? rows.findIndex(({ name }) => name === lastToggled) : -1;
    const [from, to] = last < 0 ? [at, at] : [Math.min(at, last), Math.max(at, last)];
    select(rows.filter((row, index) => (from <= index && index <= to ? !has(job) : has(row))));
    setLastToggled(job.name);
  }

  return { jobs, has, toggle, setAll: (selected) => select(selected ? rows : []) };
}
