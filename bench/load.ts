import autocannon from "autocannon";

export const JOBS = 1000;
export const jobName = (index: number): string => `bench job ${index % JOBS}`;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

let sent = 0;

/** Each is the end of a new run in a new period, with an input, an artifact and an effect: nothing is a cheap duplicate. */
function nextRecord(): object {
  const count = sent++;
  const [period, now] = [`period-${Math.floor(count / JOBS)}`, new Date().toISOString()];
  return {
    job: jobName(count),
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

export interface Load {
  connections: number;
  perRequest: number;
  seconds: number;
}

export interface Throughput {
  perSecond: number;
  p99: number;
  errors: number;
}

export async function sendRecords(
  url: string,
  token: string,
  { connections, perRequest, seconds }: Load,
): Promise<Throughput> {
  const body = (): string =>
    JSON.stringify(perRequest === 1 ? nextRecord() : Array.from({ length: perRequest }, nextRecord));
  const result = await autocannon({
    url: `${url}/api/v1/records`,
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    connections,
    duration: seconds,
    requests: [{ setupRequest: (request) => ({ ...request, body: body() }) }],
  });
  return {
    perSecond: (result["2xx"] * perRequest) / result.duration,
    p99: result.latency.p99,
    errors: result.errors + result.non2xx,
  };
}
