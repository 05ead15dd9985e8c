import { dirname } from "node:path";
import { PASSWORD, USERS, type RealAirflow } from "./real-airflow";
import { recordedSystem, type Call } from "./recorded-system";
import { startServer } from "./server";
import { periodOf, periodsOf } from "./stops";

/** What Resumegate does not read is left out of a recording, which would otherwise be ten times as large. */
const KEPT_FIELDS = new Set(
  `total_entries dags dag_runs task_instances tasks content detail access_token scheduler status
  dag_id is_paused is_stale has_import_errors description timetable_summary catchup timezone dag_run_timeout
  next_dagrun_data_interval_start next_dagrun_data_interval_end next_dagrun_run_after
  task_id downstream_task_ids retries trigger_rule map_index try_number state scheduled_when start_date end_date
  dag_run_id run_type run_after logical_date data_interval_start data_interval_end queued_at triggering_user_name
  bundle_version event error_detail exc_type exc_value event_logs event_log_id when run_id extra`.split(/\s+/),
);

function scrub(saved: string, home: string): string {
  const kept = JSON.parse(saved, function (field, value) {
    return field === "" || Array.isArray(this) || KEPT_FIELDS.has(field) ? value : undefined;
  });
  return JSON.stringify(kept)
    .replaceAll(home, "/airflow")
    .replaceAll(dirname(import.meta.dirname), "/e2e");
}

const changesAirflow = ({ method, path, body }: Call) =>
  method !== "GET" && path !== "/auth/token" && !body.includes('"dry_run":true');

export const DAILY = `schedule="0 9 * * *", start_date=datetime(2026, 1, 1, tz="Asia/Tokyo")`;
export const NIGHTLY = `with DAG("nightly", ${DAILY}):\n  diamond()`;

export type AirflowScenario = Awaited<ReturnType<typeof airflowScenario>>;

/** A server of its own beside Airflow. In a replay there is no `real`, and only steps may use it. */
export async function airflowScenario(name: string, real: RealAirflow, { pages = false } = {}) {
  const system = await recordedSystem({
    name: `airflow/${name}`,
    real: () => real,
    changes: changesAirflow,
    scrub: (saved) => scrub(saved, real.home),
  });
  const server = await startServer({ pages, clock: system.clock });
  const settings = { url: system.url, signIn: "password", username: USERS.user, password: PASSWORD };
  const source = async () => (await server.ok("GET", "/sources")).items.find(({ name }: any) => name === "Airflow");
  const sync = async () => server.ok("POST", `/airflow/${(await source()).id}/sync`);
  const periods = async (job: string) =>
    (await periodsOf(server, job)).map(({ period }) => periodOf(server, job, period));

  return {
    system,
    server,
    settings,
    sync,
    periods,
    /** The first step, on an Airflow that has nothing. */
    begin: <Result>(act: () => Promise<Result>) =>
      system.step("the first state", async () => {
        await real.reset();
        await real.startScheduler();
        return act();
      }),
    async add(more: object = {}) {
      await server.ok("POST", "/airflow", { body: { name: "Airflow", ...settings, ...more } });
      return sync();
    },
    /** A step, and a reading of what it did. */
    async after<Result>(stepName: string, act: () => Promise<Result>): Promise<Result> {
      const result = await system.step(stepName, act);
      await sync();
      return result;
    },
    /** By name, with their warnings. */
    async jobs(): Promise<Record<string, any>> {
      const { jobs } = await server.ok("GET", `/airflow/${(await source()).id}`);
      return Object.fromEntries(jobs.map((job: any) => [job.name, job]));
    },
    /** The job's period that has a run. */
    async periodWithRun(job: string) {
      for (const each of await periods(job)) if ((await each.decision()).runs.length > 0) return each;
      throw new Error(`${job} has no run.`);
    },
    async close() {
      await server.stop();
      system.close();
    },
  };
}
