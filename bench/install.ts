import { randomBytes } from "node:crypto";
import { JOBS, jobName } from "./load";
import { type Listening, startListening } from "./processes";

export interface Install extends Listening {
  jobToken: string;
  cookie: string;
}

export const STOPS = JOBS / 10;

export interface Admin extends Listening {
  adminToken: string;
  call(method: string, path: string, body?: unknown): Promise<Response>;
}

/** A real, empty server. Never pass DATABASE_URL: that may be someone's real history. */
export async function startServer(dataDir: string, databaseUrl = ""): Promise<Admin> {
  const adminToken = randomBytes(24).toString("hex");
  const server = await startListening(["bin/resumegate.js", "serve"], {
    PORT: "0",
    RESUMEGATE_HOST: "127.0.0.1",
    RESUMEGATE_URL: "",
    RESUMEGATE_DATA_DIR: dataDir,
    RESUMEGATE_ADMIN_TOKEN: adminToken,
    DATABASE_URL: databaseUrl,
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

/** A real server with a signed-in viewer and 1,000 daily jobs, of which every tenth has an open stop. */
export async function startInstall(dataDir: string): Promise<Install> {
  const { adminToken, call, ...server } = await startServer(dataDir, process.env.BENCH_DATABASE_URL);
  const post = async <Reply>(path: string, body: unknown): Promise<Reply> =>
    (await call("POST", path, body)).json() as Promise<Reply>;

  try {
    // Twelve hours away, so that no slot passes during the measurement.
    const schedule = { cron: `0 ${(new Date().getUTCHours() + 12) % 24} * * *`, timeZone: "UTC" };
    for (let index = 0; index < JOBS; index += 1) {
      await (
        await call("PUT", `/jobs/${encodeURIComponent(jobName(index))}`, { schedule, period: { unit: "day" } })
      ).arrayBuffer();
    }
    const lastNight = Array.from({ length: JOBS }, (_, index) => ({
      job: jobName(index),
      runId: "last-night",
      ...(index % (JOBS / STOPS) === 0
        ? { status: "failed", lastStage: "save", external: "unknown", reason: "notify timed out" }
        : { status: "succeeded" }),
    }));
    await post("/records", lastNight);

    const { token: jobToken } = await post<{ token: string }>("/tokens", { name: "Benchmark", kind: "job" });
    const { inviteUrl } = await post<{ inviteUrl: string }>("/users", {
      name: "Benchmark",
      email: "bench@example.com",
      role: "viewer",
    });
    const joined = await call("POST", "/invitations/accept", {
      token: new URL(inviteUrl).searchParams.get("token"),
      password: adminToken,
    });
    return { ...server, jobToken, cookie: joined.headers.getSetCookie()[0]?.split(";")[0] ?? "" };
  } catch (error) {
    await server.stop();
    throw error;
  }
}
