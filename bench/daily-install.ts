import { type Admin, defineDailyJobs, makeJobToken, reportLastNight, signIn, startServer, withServer } from "./install";
import { JOBS, type Load, forEachIndex, pingLoad, recordLoad } from "./load";
import type { Visit } from "./pages";

export const CONNECTIONS = 32;

export type Loads = Record<"pings" | "records" | "batches", Load>;

export interface DailyInstall extends Admin {
  triage: Visit;
}

/** A server of its own with 1,000 daily jobs and 100 open stops. */
export function withDailyInstall(dataDir: string, work: (install: DailyInstall) => Promise<void>): Promise<void> {
  return withServer(startServer(dataDir, process.env.BENCH_DATABASE_URL), async (server) => {
    await defineDailyJobs(server, JOBS);
    await reportLastNight(server, JOBS);
    await work({ ...server, triage: { url: server.url, cookie: await signIn(server), shows: "bench job" } });
  });
}

/** As Healthchecks makes them: each expects a ping a day. Gives their addresses. */
async function addChecks({ call, url }: Admin): Promise<string[]> {
  const { key } = (await (await call("POST", "/ping-key", {})).json()) as { key: string };
  const paths: string[] = [];
  await forEachIndex(JOBS, async (index) => {
    await (await fetch(`${url}/ping/${key}/check-${index}?create=1`)).text();
    const [path] =
      /\/ping\/[0-9a-f-]{36}/.exec(await (await call("GET", `/jobs/check-${index}/ping-addresses`)).text()) ?? [];
    if (!path) throw new Error(`check-${index} has no ping address.`);
    paths.push(path);
  });
  return paths;
}

export async function prepareLoads(server: Admin): Promise<Loads> {
  const token = await makeJobToken(server);
  return {
    pings: pingLoad(server.url, await addChecks(server), CONNECTIONS),
    records: recordLoad(server.url, token, CONNECTIONS),
    batches: recordLoad(server.url, token, 4, 500),
  };
}
