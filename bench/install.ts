import { randomBytes } from "node:crypto";
import { chunks } from "@/lib/base/collections";
import { forEachIndex, jobName } from "./load";
import { startListening, type Listening } from "./processes";

export interface Admin extends Listening {
  adminToken: string;
  call(method: string, path: string, body?: unknown): Promise<Response>;
}

/** One for all, because the parts may share a PostgreSQL database. */
export const SECRET = randomBytes(32).toString("hex");

/** A real server. Never pass DATABASE_URL: that may be someone's real history. */
export async function startServer(dataDir: string, databaseUrl = "", env: Record<string, string> = {}): Promise<Admin> {
  const adminToken = randomBytes(24).toString("hex");
  const server = await startListening(["bin/resumegate.js", "serve"], {
    PORT: "0",
    RESUMEGATE_HOST: "127.0.0.1",
    RESUMEGATE_URL: "",
    RESUMEGATE_DATA_DIR: dataDir,
    RESUMEGATE_ADMIN_TOKEN: adminToken,
    RESUMEGATE_SECRET: SECRET,
    DATABASE_URL: databaseUrl,
    ...env,
  });
  async function call(method: string, path: string, body?: unknown): Promise<Response> {
    const reply = await fetch(`${server.url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${adminToken}` },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return reply;
  }
  return { ...server, adminToken, call };
}

export async function makeJobToken({ call }: Admin): Promise<string> {
  return ((await (await call("POST", "/tokens", { name: "Benchmark", kind: "job" })).json()) as { token: string })
    .token;
}

/** A new viewer's cookie. */
export async function signIn({ call, adminToken }: Admin): Promise<string> {
  const email = `${randomBytes(8).toString("hex")}@example.com`;
  const invited = await call("POST", "/users", { name: "Benchmark", email, role: "viewer" });
  const token = new URL(((await invited.json()) as { inviteUrl: string }).inviteUrl).searchParams.get("token");
  const joined = await call("POST", "/invitations/accept", { token, password: adminToken });
  return joined.headers.getSetCookie()[0]?.split(";")[0] ?? "";
}

export function defineDailyJobs({ call }: Admin, jobs: number): Promise<void> {
  // Twelve hours away, so that no slot passes during the measurement.
  const schedule = { cron: `0 ${(new Date().getUTCHours() + 12) % 24} * * *`, timeZone: "UTC" };
  const definition = { schedule, period: { unit: "day" } };
  return forEachIndex(jobs, async (index) =>
    (await call("PUT", `/jobs/${encodeURIComponent(jobName(index))}`, definition)).text(),
  );
}

export async function reportAll({ call }: Admin, jobs: number, reportOf: (index: number) => object): Promise<void> {
  const records = Array.from({ length: jobs }, (_, index) => ({ job: jobName(index), ...reportOf(index) }));
  for (const batch of chunks(records, 500)) await (await call("POST", "/records", batch)).text();
}

export const STOP = { status: "failed", lastStage: "save", external: "unknown", reason: "notify timed out" };
export const LAST_NIGHT = "last-night";

/** Every tenth job stops. */
export function reportLastNight(server: Admin, jobs: number): Promise<void> {
  return reportAll(server, jobs, (index) => ({
    period: LAST_NIGHT,
    runId: LAST_NIGHT,
    ...(index % 10 === 0 ? STOP : { status: "succeeded" }),
  }));
}

/** Stops the server when the work ends, however it does. */
export async function withServer<Server extends Listening>(
  starting: Promise<Server>,
  work: (server: Server) => Promise<void>,
): Promise<void> {
  const server = await starting;
  await work(server).finally(() => server.stop());
}
