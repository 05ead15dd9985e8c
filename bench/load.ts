import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";

export const JOBS = 1000;
export const jobName = (index: number): string => `bench job ${index}`;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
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
  accepted: number;
  perSecond: number;
  p99: number;
  errors: number;
}

export type Load = (seconds: number) => Promise<Throughput>;

interface Call {
  url: string;
  headers?: Record<string, string>;
  body?: string;
}

function isAccepted(agent: Agent, { url, headers, body }: Call): Promise<boolean> {
  return new Promise((resolve) => {
    request(url, { agent, headers, method: body ? "POST" : "GET" }, (reply) =>
      reply.resume().on("close", () => resolve(reply.complete && reply.statusCode === 200)),
    )
      .on("error", () => resolve(false))
      .end(body);
  });
}

/** Our own, because autocannon miscounts errors and times where a server closes each connection, as gunicorn does. */
function loadOf(connections: number, perRequest: number, next: () => Call): Load {
  return async (seconds) => {
    const agent = new Agent({ keepAlive: true });
    const times: number[] = [];
    let errors = 0;
    const began = performance.now();
    async function keepSending(): Promise<void> {
      while (performance.now() - began < seconds * 1000) {
        const call = next();
        const sentAt = performance.now();
        if (await isAccepted(agent, call)) times.push(performance.now() - sentAt);
        else errors += 1;
      }
    }
    await Promise.all(Array.from({ length: connections }, keepSending));
    agent.destroy();
    const accepted = times.length * perRequest;
    return { accepted, perSecond: (1000 * accepted) / (performance.now() - began), p99: percentile(times, 99), errors };
  };
}

export function recordLoad(url: string, token: string, connections: number, perRequest = 1): Load {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return loadOf(connections, perRequest, () => ({
    url: `${url}/api/v1/records`,
    headers,
    body: JSON.stringify(perRequest === 1 ? nextRecord() : Array.from({ length: perRequest }, nextRecord)),
  }));
}

/** Each has a run ID of its own, or a repeat would only join the run before it. */
export function pingLoad(url: string, paths: string[], connections: number): Load {
  let count = 0;
  return loadOf(connections, 1, () => ({ url: `${url}${paths[count++ % paths.length]}?rid=${randomUUID()}` }));
}
