import { join } from "node:path";
import type { Stats } from "@/lib/protocol/figures";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { signIn, startServer, withServer, type Admin } from "./install";
import { median, percentile } from "./load";
import { PAGE_LOADS, timePages, type Visit } from "./pages";
import { SCROLLING_METHOD, timeScrolling } from "./scrolling";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";
import { reportHistory } from "./year-install";

const JOBS = 500;
const DAYS = 365;
const ANSWER_MS = 500;
/** Two frames at 60 Hz. */
const FRAME_MS = 34;

export const YEAR_METHOD = `${JOBS} jobs in four time zones: 50 hourly, 410 daily, 30 weekly and 10 monthly. A year of their runs goes through the API,
and about one in 50 stops. Medians of ${PAGE_LOADS} loads, to the last byte, in turns after a warm-up.
${SCROLLING_METHOD}`;

async function measurePages(server: Admin, periods: number, short: boolean): Promise<void> {
  const cookie = await signIn(server);
  const visit = (path: string): Visit => ({ url: server.url + path, cookie, shows: "bench job" });
  const ago = (days: number): string => new Date(Date.now() - days * DAY).toISOString();
  const year = `/stats?from=${ago(DAYS)}&to=${ago(0)}&timeZone=Asia/Tokyo`;

  // So that an answer which leaves periods out is never timed.
  const { total } = (await (await server.call("GET", "/stats")).json()) as Stats;
  if (total.rated !== periods)
    throw new Error(`${periods} periods were reported, and the figures have ${total.rated}.`);
  row("periods, and those that stopped", whole(periods), whole(total.everStopped));

  const screens = [
    ["a year's figures, API", `/api/v1${year}`],
    ["a year's figures, page", "/figures?range=365d"],
    ["30 days' figures, by day, page", "/figures"],
    ["the Jobs list, page", "/jobs"],
    ["last night's timeline, API", "/api/v1/timeline"],
    ["last night's timeline, page", "/timeline"],
  ] as const;
  const times = await timePages(
    screens.map(([, path]) => visit(path)),
    short,
  );
  screens.forEach(([name], at) => {
    const time = times[at] ?? NaN;
    row(name, ms(time), "", verdict(`under ${ANSWER_MS} ms`, time < ANSWER_MS));
  });

  for (const [name, path] of [
    ["a year's figures", "/figures?range=365d"],
    ["the timeline", "/timeline"],
  ] as const) {
    const { frames, pixels } = await timeScrolling(visit(path));
    const p95 = percentile(frames, 95);
    const goal = verdict(`under ${FRAME_MS} ms`, p95 < FRAME_MS);
    row(`a frame of ${name}, 95th percentile`, ms(p95), `median ${ms(median(frames))}`, goal);
    row(`  its longest frame, in a list of ${whole(pixels)} pixels`, ms(Math.max(...frames)));
  }
}

export function measureYear({ scratch, short }: Settings): Promise<void> {
  return withServer(startServer(join(scratch, "year"), process.env.BENCH_DATABASE_URL), async (server) =>
    measurePages(server, await reportHistory(server, short ? 50 : JOBS, short ? 40 : DAYS), short),
  );
}
