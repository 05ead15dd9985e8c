import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import type { Page, PeriodRow } from "@/lib/protocol/periods";
import { DEFAULT_STAGES, type Stage } from "@/lib/rules/decision/stages";
import { isStopped } from "@/lib/rules/decision/types";
import { type Admin, makeJobToken, startServer, withServer } from "./install";
import { forEachIndex } from "./load";
import { runnerStart } from "./runner-start";
import type { Settings } from "./settings";
import { row, verdict, whole } from "./sheet";

const JOBS = 100;
const RUNS_EACH = 50;
const VACUUMS = 10;
const GOAL = 800;

export const SIZE_METHOD = `${JOBS} jobs that run every minute make ${RUNS_EACH} runs each through the API, for each kind of run. The figure is the growth
of the whole database, indexes included, for one run. The runner's requests are sent without a runner. PostgreSQL is
vacuumed ${VACUUMS} times on the way, because autovacuum looks only once a minute.`;

type Post = (path: string, body: object) => Promise<void>;

interface Kind {
  name: string;
  stages: Stage[];
  run(post: Post, key: { job: string; period: string }): Promise<void>;
}

const now = (): string => new Date().toISOString();
const WRAPPED: Stage[] = [{ name: "run", kind: "save" }];

/** The runner repeats its whole report with each step. */
async function runAsRunner(post: Post, job: string, period: string, stages: Stage[], steps: object[]): Promise<void> {
  const start = { ...runnerStart(job, period), stages };
  await post("/leases", start);
  const said = { job, period, runId: start.runId, host: start.host, stages, status: "running", startedAt: now() };
  for (const step of steps) await post("/records", { ...Object.assign(said, step), lastSeenAt: now() });
}

const savedFor = (period: string): object => ({ location: `reports/${period}.csv`, period, check: "passed" });
const effect = (state: string): object => ({ effects: [{ key: "default", stage: "notify", state }] });

const KINDS: Kind[] = [
  {
    name: "a lease and one record",
    stages: DEFAULT_STAGES,
    async run(post, key) {
      const run = { ...key, runId: randomUUID() };
      await post("/leases", run);
      await post("/records", {
        ...run,
        status: "succeeded",
        lastSeenAt: now(),
        lastStage: "notify",
        artifact: savedFor(key.period),
        external: "confirmed",
      });
    },
  },
  {
    name: "a wrapped line, through the runner (3 records)",
    stages: WRAPPED,
    run: (post, { job, period }) =>
      runAsRunner(post, job, period, WRAPPED, [{}, { status: "succeeded", lastStage: "run", exitCode: 0 }]),
  },
  {
    name: "four stages, with input and artifact (6 records)",
    stages: DEFAULT_STAGES,
    run: (post, { job, period }) =>
      runAsRunner(post, job, period, DEFAULT_STAGES, [
        {},
        { lastStage: "fetch", input: { id: `sales-${period}.csv`, rows: 1204 } },
        { lastStage: "aggregate" },
        { lastStage: "save", artifact: savedFor(period), ...effect("unknown") },
        { status: "succeeded", lastStage: "notify", exitCode: 0, ...effect("confirmed") },
      ]),
  },
];

async function askPostgresql(connectionString: string, sql: string): Promise<number> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  const { rows } = await client.query<{ bytes: string }>(sql).finally(() => client.end());
  return Number(rows[0]?.bytes);
}

/** They are watched only from tomorrow, or the minutes that pass during the measurement would add periods of their own. */
async function defineJobs({ call }: Admin): Promise<void> {
  for (const { name, stages } of KINDS) {
    const definition = {
      stages,
      schedule: { cron: "* * * * *", timeZone: "UTC" },
      since: new Date(Date.now() + 86_400_000).toISOString(),
    };
    await forEachIndex(JOBS, async (index) =>
      (await call("PUT", `/jobs/${encodeURIComponent(`${name} ${index}`)}`, definition)).text(),
    );
  }
}

async function sendRuns(server: Admin, { name, run }: Kind, runsEach: number, url?: string): Promise<void> {
  const headers = { authorization: `Bearer ${await makeJobToken(server)}` };
  const post: Post = async (path, body) => {
    const reply = await fetch(`${server.url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok || text.includes(`"granted":false`)) throw new Error(`POST ${path}: ${text}`);
  };
  const began = Date.now();
  for (let minute = 1; minute <= runsEach; minute++) {
    const period = `${new Date(began - (runsEach + 1 - minute) * 60_000).toISOString().slice(0, 16)}+00:00`;
    await forEachIndex(JOBS, (index) => run(post, { job: `${name} ${index}`, period }));
    if (url && minute % Math.ceil(runsEach / VACUUMS) === 0) await askPostgresql(url, "VACUUM");
  }
  // The list has the worst first.
  const [worst] = ((await (await server.call("GET", "/periods?limit=1")).json()) as Page<PeriodRow>).items;
  if (!worst || isStopped(worst.state)) throw new Error(`Not every run was healthy: ${JSON.stringify(worst)}`);
}

export async function measureSize({ scratch, short }: Settings): Promise<void> {
  const [dataDir, url] = [join(scratch, "size"), process.env.BENCH_DATABASE_URL];
  const runsEach = short ? 10 : RUNS_EACH;
  // A server that has stopped leaves no WAL beside SQLite's file.
  async function bytesAfter(work: (server: Admin) => Promise<void>): Promise<number> {
    await withServer(startServer(dataDir, url), work);
    return url
      ? askPostgresql(url, `SELECT pg_database_size(current_database()) AS "bytes"`)
      : statSync(join(dataDir, "resumegate.db")).size;
  }
  let before = await bytesAfter(defineJobs);
  for (const kind of KINDS) {
    const after = await bytesAfter((server) => sendRuns(server, kind, runsEach, url));
    const bytes = (after - before) / (JOBS * runsEach);
    row(kind.name, `${whole(bytes)} bytes a run`, "", verdict(`${GOAL} bytes`, bytes <= GOAL));
    before = after;
  }
}
