import { readFileSync, readdirSync } from "node:fs";

/** All that a process's threads have used so far. It needs Linux: `ps` counts only whole seconds. */
export function cpuMs(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8")),
  );
  return nanoseconds.reduce((sum, each) => sum + each, 0) / 1e6;
}
