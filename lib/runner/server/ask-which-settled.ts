import { chunks } from "@/lib/base/collections";
import type { SettledRuns } from "@/lib/protocol/settled-runs";
import type { RetryPolicy, ServerClient } from "./server-client";

const PATH = "/leases/settled";
const RUNS_AT_ONCE = 1000;

export async function askWhichSettled(
  server: ServerClient,
  job: string,
  all: string[],
  waiting: RetryPolicy,
): Promise<Omit<SettledRuns, "wasRestored">> {
  const answers: SettledRuns[] = [];
  // A stray file's name is no run's ID, and the server would refuse the whole question over it.
  const wellFormed = all.filter((runId) => /^[\w-]{1,100}$/.test(runId));
  for (const runIds of chunks(wellFormed, RUNS_AT_ONCE))
    answers.push(await server.call<SettledRuns>("POST", PATH, { ...waiting, body: { job, runIds } }));
  return { settled: answers.flatMap(({ settled }) => settled), unknown: answers.flatMap(({ unknown }) => unknown) };
}

/** True also where the server does not say. */
export function mayHaveBeenRestored(server: ServerClient, job: string, waiting: RetryPolicy): Promise<boolean> {
  return server.call<SettledRuns>("POST", PATH, { ...waiting, body: { job, runIds: [] } }).then(
    ({ wasRestored }) => wasRestored,
    () => true,
  );
}
