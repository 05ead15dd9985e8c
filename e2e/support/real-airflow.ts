import { execFile, spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { endProcess, removeFolder } from "./clean-up";
import { freePort } from "./free-port";
import { programsOf } from "./programs";

/** By their roles in Airflow. Each has `PASSWORD`. */
export const USERS = { admin: "admin", user: "resumegate", viewer: "watcher" };
export const PASSWORD = "only-for-tests";

const PATIENCE_MS = 100_000;
const IMPORTS = `
from datetime import timedelta
from pendulum import datetime
from airflow.sdk import DAG, Asset, TaskGroup, task
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.sensors.python import PythonSensor
from airflow.providers.standard.sensors.date_time import DateTimeSensorAsync
from airflow.providers.standard.sensors.time_delta import TimeDeltaSensor
from airflow.timetables.assets import AssetOrTimeSchedule
from airflow.timetables.events import EventsTimetable
from airflow.timetables.interval import CronDataIntervalTimetable
from airflow.timetables.trigger import CronTriggerTimetable, MultipleCronTriggerTimetable
from steps import diamond, mapped, step
`;

export type RealAirflow = Awaited<ReturnType<typeof startAirflow>>;

async function until<Found>(what: string, look: () => Promise<Found | false | undefined>): Promise<Found> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(700)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Airflow did not come to this: ${what}.`);
}

/** Airflow's API server and scheduler on loopback. Its DAG files are read only when a test has changed them. */
export async function startAirflow() {
  const [programs, port] = [await programsOf("airflow"), await freePort()];
  const home = mkdtempSync(join(tmpdir(), "resumegate-airflow-"));
  const url = `http://127.0.0.1:${port}`;
  const settings = {
    API__HOST: "127.0.0.1",
    API__PORT: port,
    API__WORKERS: 1,
    API__BASE_URL: url,
    // So that a handful of tasks fills more than one page.
    API__MAXIMUM_PAGE_LIMIT: 6,
    API_AUTH__JWT_SECRET: randomBytes(64).toString("hex"),
    CORE__EXECUTION_API_SERVER_URL: `${url}/execution/`,
    CORE__LOAD_EXAMPLES: false,
    CORE__DAGS_ARE_PAUSED_AT_CREATION: false,
    CORE__PARALLELISM: 2,
    CORE__HOSTNAME_CALLABLE: "steps.host_name",
    CORE__MIN_SERIALIZED_DAG_UPDATE_INTERVAL: 0,
    CORE__SIMPLE_AUTH_MANAGER_USERS: Object.entries(USERS).map(([role, name]) => `${name}:${role}`),
    CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: join(home, "passwords.json"),
    DAG_PROCESSOR__PARSING_PROCESSES: 1,
    SCHEDULER__SCHEDULER_HEALTH_CHECK_THRESHOLD: 300,
  };
  const env = {
    PATH: programs + delimiter + process.env.PATH,
    HOME: home,
    AIRFLOW_HOME: home,
    PYTHONPATH: join(import.meta.dirname, "../fixtures/airflow"),
    PYTHONDONTWRITEBYTECODE: "1",
    ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [`AIRFLOW__${name}`, String(value)])),
  } as unknown as NodeJS.ProcessEnv;
  const passwords = Object.fromEntries(Object.values(USERS).map((name) => [name, PASSWORD]));
  writeFileSync(join(home, "passwords.json"), JSON.stringify(passwords));

  const run = (...args: string[]) =>
    promisify(execFile)(join(programs, "airflow"), args, { env, maxBuffer: 1e8, timeout: PATIENCE_MS });
  function launch(...args: string[]): ChildProcess {
    const log = openSync(join(home, `${args[0]}.log`), "a");
    return spawn(join(programs, "airflow"), args, { env, stdio: ["ignore", log, log] });
  }

  async function tokenFor(username: string): Promise<string> {
    const [headers, body] = [{ "content-type": "application/json" }, JSON.stringify({ username, password: PASSWORD })];
    return (await (await fetch(`${url}/auth/token`, { method: "POST", headers, body })).json()).access_token;
  }

  /** As a person in Airflow. */
  async function api(method: string, path: string, body?: object, as = token): Promise<any> {
    const headers = { authorization: `Bearer ${as}`, "content-type": "application/json", connection: "close" };
    const reply = await fetch(`${url}/api/v2/${path}`, { method, headers, body: body && JSON.stringify(body) });
    if (!reply.ok) throw new Error(`Airflow answered ${method} ${path} with ${reply.status}: ${await reply.text()}`);
    return reply.status === 204 ? null : reply.json();
  }

  /** Exactly these have a file in the folder from now on. */
  function setFiles(folder: string, files: Record<string, string>) {
    rmSync(join(home, folder), { recursive: true, force: true });
    mkdirSync(join(home, folder));
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home, folder, name), content);
  }
  const setTasks = (folder: string, tasks: string[]) =>
    setFiles(folder, Object.fromEntries(tasks.map((name) => [name, ""])));

  const schedulerIs = (status: string) =>
    until(
      `a scheduler that is ${status}`,
      async () => (await api("GET", "monitor/health")).scheduler.status === status,
    );
  const runs = async (dag = "~"): Promise<any[]> =>
    (await api("GET", `dags/${dag}/dagRuns?order_by=-run_after`)).dag_runs;

  await run("db", "migrate");
  const apiServer = launch("api-server");
  let scheduler = launch("scheduler", "--skip-serve-logs");
  const stop = async () => {
    setTasks("waiting", []);
    await endProcess(scheduler);
    await endProcess(apiServer);
    await removeFolder(home);
  };
  const token = await until("a token", () => tokenFor(USERS.admin).catch(() => undefined)).catch(async (error) => {
    await stop();
    throw error;
  });

  return {
    url,
    home,
    api,
    tokenFor,
    runs,
    stop,
    failing: (...tasks: string[]) => setTasks("failing", tasks),
    waiting: (...tasks: string[]) => setTasks("waiting", tasks),
    /** What the tasks have done, with one entry for each time. */
    effects: () => readFileSync(join(home, "effects"), "utf8").split("\n").filter(Boolean).sort(),
    /** Python by file name. These become all of its DAG files. */
    async setDags(files: Record<string, string>, { broken = 0 } = {}) {
      setFiles("dags", Object.fromEntries(Object.entries(files).map(([name, code]) => [`${name}.py`, IMPORTS + code])));
      await run("dag-processor", "--num-runs", "1");
      const { import_errors: errors } = await api("GET", "importErrors");
      if (errors.length !== broken) throw new Error(`Airflow has these import errors: ${JSON.stringify(errors)}`);
    },
    /** Waits until it has so many DAG runs, and all have ended. */
    ended: (count = 1) =>
      until(`${count} DAG runs that have ended`, async () => {
        const { total_entries: open } = await api("GET", "dags/~/dagRuns?state=queued&state=running");
        return open === 0 && (await api("GET", "dags/~/dagRuns?limit=1")).total_entries >= count;
      }),
    /** Waits until each of these tasks has that state. */
    async reaches(states: Record<string, string>) {
      for (const [task, state] of Object.entries(states)) {
        const path = `dags/~/dagRuns/~/taskInstances?task_id=${task}&state=${state}`;
        await until(`${task} is ${state}`, async () => (await api("GET", path)).total_entries > 0);
      }
    },
    /** Deferred tasks go on only while this lasts. */
    async withTriggerer(act: () => Promise<void>) {
      const triggerer = launch("triggerer", "--skip-serve-logs");
      await act().finally(() => endProcess(triggerer));
    },
    async stopScheduler() {
      await endProcess(scheduler);
      await schedulerIs("unhealthy");
    },
    async startScheduler() {
      if (scheduler.exitCode !== null || scheduler.signalCode) scheduler = launch("scheduler", "--skip-serve-logs");
      await schedulerIs("healthy");
    },
    /** Takes away all that an earlier scenario has left. */
    async reset() {
      for (const folder of ["dags", "failing", "waiting"]) setFiles(folder, {});
      for (let dags; (dags = (await api("GET", "dags?exclude_stale=false")).dags).length > 0;) {
        await until("no running task", async () => {
          return (await api("GET", "dags/~/dagRuns/~/taskInstances?state=running")).total_entries === 0;
        });
        for (const { dag_id } of dags) await api("DELETE", `dags/${dag_id}`);
      }
      writeFileSync(join(home, "effects"), "");
    },
  };
}
