import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import type { ServerApi } from "./api";
import { type TestServer, startServer } from "./server";

export const ago = (seconds: number) => new Date(Date.now() - seconds * 1000).toISOString();

export const UNSENT = { not_running: "yes", "done:save": "yes", "done:notify": "no", resend_allowed: "yes" };

export function timedOut() {
  const artifact = { location: "reports/daily.csv", check: "passed" };
  return {
    status: "failed",
    startedAt: ago(900),
    lastSeenAt: ago(600),
    lastStage: "save",
    artifact,
    external: "unknown",
  };
}

/** One server for the calling file's tests. Its members are there once the tests run. */
export function useServer(options?: Parameters<typeof startServer>[0]): TestServer {
  const server = {} as TestServer;
  beforeAll(async () => void Object.assign(server, await startServer(options)));
  afterAll(() => server.stop());
  return server;
}

/** A period of a job, with the calls that tests make about it. */
export function periodOf(server: ServerApi, job: string, period: string) {
  const key = { job, period };
  const decision = () => server.ok("GET", "/decision", { query: key });
  /** Posts about the period at its present version. */
  const post = async (path: string, body = {}, token?: string) =>
    server.api("POST", path, { token, body: { ...key, version: (await decision()).version, reason: "test", ...body } });
  return {
    key,
    jobPath: `/jobs/${encodeURIComponent(job)}`,
    decision,
    post,
    verdict: async () => decision().then(({ state, reason }) => `${state}/${reason}`),
    record: (fields: object) => server.ok("POST", "/records", { body: { ...key, runId: "a", ...fields } }),
    records: async () => (await server.ok("GET", "/records", { query: key })).items,
    history: async (): Promise<string[]> =>
      (await server.ok("GET", "/audit", { query: key })).items.map((entry: any) => entry.action).reverse(),
    async answer(answers: Record<string, string> = UNSENT, token?: string) {
      for (const [item, answer] of Object.entries(answers)) {
        const { status, json } = await post("/answers", { item, answer }, token);
        if (status !== 200) throw new Error(`The answer to ${item} got ${status}: ${json.detail}`);
      }
      return decision();
    },
  };
}

/** Defines a job of its own, and gives one of its periods. */
export async function newJob(server: ServerApi, definition: object = {}, period = "2026-10-02") {
  const made = periodOf(server, `job ${randomUUID()}`, period);
  await server.ok("PUT", made.jobPath, { body: definition });
  return made;
}

/** The worked example: saved, and the notification timed out. */
export async function newStop(server: ServerApi, definition: object = {}) {
  const stop = await newJob(server, definition);
  await stop.record(timedOut());
  return stop;
}

export async function periodsOf(server: ServerApi, job: string) {
  const { items } = await server.ok("GET", "/periods", { query: { job, limit: 1000 } });
  return (items as any[]).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
