import { randomUUID } from "node:crypto";
import autocannon from "autocannon";

export const JOBS = 1000;
export const jobName = (index: number): string => `bench job ${index}`;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Does the work for each index, a few at a time. */
export async function forEachIndex(count: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const take = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: 8 }, take));
}

let sent = 0;

/** Each is the end of a new run in a new period, with an input, an artifact and an effect: nothing is a cheap duplicate. */
function nextRecord(): object {
  const count = sent++;
  const [period, now] = [`period-${Math.floor(count / JOBS)}`, new Date().toISOString()];
  return {
    job: jobName(count % JOBS),
    period,
    runId: `run-${count}`,
    status: "succeeded",
    startedAt: now,
    lastSeenAt: now,
    lastStage: "notify",
    input: { id: `sales-${period}.csv`, rows: 1204 },
    artifact: { location: `reports/${period}.csv`, period, check: "passed" },
    external: "confirmed",
  };
}

export interface Throughput {
  perSecond: number;
  p99: number;
  errors: number;
}

export type Load = (seconds: number) => Promise<Throughput>;

async function send(options: autocannon.Options, next: () => autocannon.Request, perRequest = 1): Promise<Throughput> {
  const result = await autocannon({
    ...options,
    requests: [{ setupRequest: (request) => ({ ...request, ...next() }) }],
  });
  return {
    perSecond: (result["2xx"] * perRequest) / result.duration,
    p99: result.latency.p99,
    errors: result.errors + result.non2xx,
  };
}

export function recordLoad(url: string, token: string, connections: number, perRequest = 1): Load {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const next = (): autocannon.Request => ({
    body: JSON.stringify(perRequest === 1 ? nextRecord() : Array.from({ length: perRequest }, nextRecord)),
  });
  return (duration) =>
    send({ url: `${url}/api/v1/records`, method: "POST", headers, connections, duration }, next, perRequest);
}

/** Each has a run ID of its own, or a repeat would only join the run before it. */
export function pingLoad(url: string, paths: string[], connections: number): Load {
  let count = 0;
  return (duration) =>
    send({ url, connections, duration }, () => ({ path: `${paths[count++ % paths.length]}?rid=${randomUUID()}` }));
}
