import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { median } from "./load";
import { startListening } from "./processes";
import { describeMachine, makeScratch, row, whole } from "./sheet";

const JOBS = 10_000;
const PERIODS_EACH = 100;
const WALLS = 100;
const ROUNDS = 21;

const scratch = makeScratch();
const adminToken = randomBytes(24).toString("hex");
const server = await startListening(["bin/resumegate.js", "serve", "--no-pages"], {
  PORT: "0",
  RESUMEGATE_HOST: "127.0.0.1",
  RESUMEGATE_DATA_DIR: scratch,
  RESUMEGATE_ADMIN_TOKEN: adminToken,
  DATABASE_URL: "",
});

async function call(path: string, body?: unknown): Promise<Response> {
  const reply = await fetch(`${server.url}/api${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${adminToken}` },
    body: body ? JSON.stringify(body) : undefined,
  });
  if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
  return reply;
}

/** Copies each job's one period into the past. The wall reads periods and never their runs, so those are left out. */
function addHistory(): void {
  const database = new Sqlite(join(scratch, "resumegate.db"), { timeout: 60_000 });
  const columns = database.prepare<[], string>(`SELECT "name" FROM pragma_table_info('Period')`).pluck().all();
  const changed: Record<string, string> = {
    id: `"id" || '-' || @n`,
    name: `"name" || '-' || @n`,
    sortAt: `"sortAt" - @n * 86400000`,
  };
  const copy = database.prepare(
    `INSERT INTO "Period" SELECT ${columns.map((name) => changed[name] ?? `"${name}"`).join(", ")} FROM "Period" WHERE rowid <= ${JOBS}`,
  );
  for (let n = 1; n < PERIODS_EACH; n += 1) copy.run({ n });
  database.close();
}

async function timed(path: string): Promise<number> {
  const began = performance.now();
  await (await call(path)).arrayBuffer();
  return performance.now() - began;
}

const spread = (times: number[]): string => `${whole(median(times))} ms, worst ${whole(Math.max(...times))} ms`;

/** How many open stops each wall shows. */
const shown: number[] = [];

async function follow(wall: number): Promise<void> {
  const { body } = await call("/v1/wall/events");
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? [])
    for (const [, count] of text.matchAll(/"stoppedJobs":(\d+)/g)) shown[wall] = Number(count);
}

async function untilAllShow(stops: number): Promise<void> {
  while (shown.filter((count) => count === stops).length < WALLS) await setTimeout(2);
}

const stopOf = (job: number): object => ({
  job: `job ${job}`,
  period: "today",
  runId: "b",
  status: "failed",
  lastStage: "save",
});

try {
  console.log(describeMachine());
  console.log(
    `SQLite, ${whole(JOBS)} jobs, ${whole(JOBS * PERIODS_EACH)} periods, 500 open stops; medians of ${ROUNDS}\n`,
  );
  const batch = (from: number, record: (job: number) => object): Promise<Response> =>
    call(
      "/v1/records",
      Array.from({ length: 500 }, (_, offset) => record(from + offset)),
    );
  for (let from = 0; from < JOBS; from += 500)
    await batch(from, (job) => ({ job: `job ${job}`, period: "yesterday", runId: "a", status: "succeeded" }));
  addHistory();
  await batch(0, stopOf);

  row("the wall's first read, of every job", `${whole(await timed("/v1/wall"))} ms`);
  for (const [measure, path] of [
    ["a later read", "/v1/wall"],
    ["a scrape of the metrics", "/metrics"],
  ] as const) {
    const times: number[] = [];
    while (times.length < ROUNDS) times.push(await timed(path));
    row(measure, spread(times));
  }

  // They end with the server.
  for (let wall = 0; wall < WALLS; wall += 1) follow(wall).catch(() => undefined);
  await untilAllShow(500);
  const times: number[] = [];
  for (let job = 500; job < 500 + ROUNDS; job += 1) {
    const began = performance.now();
    await call("/v1/records", stopOf(job));
    await untilAllShow(job + 1);
    times.push(performance.now() - began);
  }
  row(`from sending a record until ${WALLS} walls have it`, spread(times));
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true });
}
