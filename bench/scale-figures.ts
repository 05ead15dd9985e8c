import { decisionPath } from "@/lib/protocol/links";
import { RUNS_EACH, largeSize, withGrownInstall } from "./grown-install";
import { LAST_NIGHT, signIn, type Admin } from "./install";
import { jobName } from "./load";
import { PAGE_LOADS, timePages } from "./pages";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

export const SCALE_METHOD = `Two servers on SQLite, each with an open stop on every tenth job. Two runs of each job go through the API; the jobs and
the other periods, runs and records are copies of real rows, made in SQL. Medians of ${PAGE_LOADS} loads, in turns after a warm-up.`;

const SCREENS = [
  { name: "triage", path: "/", shows: "bench job" },
  { name: "decision", path: decisionPath(jobName(0), LAST_NIGHT), shows: "notify timed out" },
  { name: "wall, its page", path: "/wall", shows: "<html" },
  // That page holds no data. This is what its stream sends.
  { name: "wall, its data", path: "/api/v1/wall", shows: "bench job" },
];

async function compare(servers: Admin[], short: boolean): Promise<void> {
  const readers = await Promise.all(servers.map(async (server) => ({ ...server, cookie: await signIn(server) })));
  for (const { name, path, shows } of SCREENS) {
    const visits = readers.map(({ url, cookie }) => ({ url: url + path, cookie, shows }));
    const [large = NaN, small = NaN] = await timePages(visits, short);
    row(name, ms(large), ms(small), verdict(`at most twice (${(large / small).toFixed(2)})`, large <= 2 * small));
  }
}

export function measureScale(settings: Settings): Promise<void> {
  const jobs = largeSize(settings);
  const size = (count: number): string => `${whole(count)} and ${whole(count * RUNS_EACH)}`;
  row("jobs and runs", size(jobs), size(jobs / 10), "goal");
  return withGrownInstall(settings, jobs, (large) =>
    withGrownInstall(settings, jobs / 10, (small) => compare([large, small], settings.short)),
  );
}
