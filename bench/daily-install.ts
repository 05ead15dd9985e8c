import { join } from "node:path";
import { type Admin, defineDailyJobs, makeJobToken, reportLastNight, signIn, startServer, withServer } from "./install";
import { JOBS, type Load, forEachIndex, jobName, pingLoad, recordLoad } from "./load";
import type { Visit } from "./pages";

export const CONNECTIONS = 32;

export interface DailyInstall extends Admin {
  triage: Visit;
  loads: { pings: Load; records: Load; batches: Load };
}

async function givePingAddresses({ call }: Admin): Promise<string[]> {
  const paths: string[] = [];
  await forEachIndex(JOBS, async (index) => {
    const reply = await call("POST", `/jobs/${encodeURIComponent(jobName(index))}/ping-addresses`, {});
    paths[index] = /\/ping\/[0-9a-f-]{36}/.exec(await reply.text())?.[0] ?? "";
  });
  return paths;
}

/** A server of its own with 1,000 daily jobs, 100 open stops, and the loads that can be put on it. */
export function withDailyInstall(
  scratch: string,
  name: string,
  work: (install: DailyInstall) => Promise<void>,
): Promise<void> {
  return withServer(startServer(join(scratch, name), process.env.BENCH_DATABASE_URL), async (server) => {
    await defineDailyJobs(server, JOBS);
    await reportLastNight(server, JOBS);
    const { url } = server;
    const token = await makeJobToken(server);
    const loads = {
      pings: pingLoad(url, await givePingAddresses(server), CONNECTIONS),
      records: recordLoad(url, token, CONNECTIONS),
      batches: recordLoad(url, token, 4, 500),
    };
    await work({ ...server, loads, triage: { url, cookie: await signIn(server), shows: "bench job" } });
  });
}
