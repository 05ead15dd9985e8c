// The fields of Airflow's replies that are read. All others, such as a run's `conf`, are dropped at once.
import { z } from "zod";
import { instant } from "@/lib/base/fields";

const time = instant.transform(Date.parse);
const id = z.string().min(1);

export const tokenReply = z.object({ access_token: z.string().regex(/^[!-~]+$/) });

export const healthReply = z.object({ scheduler: z.object({ status: z.string().nullable() }) });

export const dagReply = z.object({
  dag_id: id,
  is_paused: z.boolean(),
  is_stale: z.boolean(),
  has_import_errors: z.boolean(),
  description: z.string().nullable(),
  timetable_summary: z.string().nullable(),
  next_dagrun_data_interval_start: time.nullable(),
  next_dagrun_data_interval_end: time.nullable(),
  next_dagrun_run_after: time.nullable(),
});
export type Dag = z.output<typeof dagReply>;

export const detailsReply = dagReply.extend({
  catchup: z.boolean(),
  timezone: z.string().nullable(),
  start_date: time.nullable(),
  end_date: time.nullable(),
  dag_run_timeout: z.string().nullable(),
});
export type DagDetails = z.output<typeof detailsReply>;

export const sourceReply = z.object({ content: z.string().nullable() });

export const taskReply = z.object({
  task_id: id,
  downstream_task_ids: z.array(id).nullable(),
  retries: z.number().nullable(),
  trigger_rule: z.string().nullable(),
});

export const runKeyReply = z.object({ dag_id: id, dag_run_id: id });
export type RunKey = z.output<typeof runKeyReply>;

export const runReply = runKeyReply.extend({
  state: z.enum(["queued", "running", "success", "failed"]),
  run_type: z.string(),
  run_after: time,
  data_interval_start: time.nullable(),
  data_interval_end: time.nullable(),
  queued_at: time.nullable(),
  start_date: time.nullable(),
  end_date: time.nullable(),
  triggering_user_name: z.string().nullish(),
  bundle_version: z.string().nullish(),
});
export type DagRun = z.output<typeof runReply>;

/** A task instance, or one of its earlier tries. */
export const instanceReply = z.object({
  task_id: id,
  map_index: z.int(),
  try_number: z.int().min(0),
  state: z.string().nullable(),
  scheduled_when: time.nullish(),
  start_date: time.nullable(),
  end_date: time.nullable(),
});
export type Instance = z.output<typeof instanceReply>;

/** What a request asked for. Airflow logs it as it came, in a string of JSON. */
const asked = z.object({
  new_state: z.string().nullish(),
  state: z.string().nullish(),
  note: z.unknown().transform(Boolean).optional(),
  map_index: z.coerce.number().optional(),
  include_upstream: z.coerce.boolean().optional(),
  include_downstream: z.coerce.boolean().optional(),
  include_past: z.coerce.boolean().optional(),
  include_future: z.coerce.boolean().optional(),
});

function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export const auditReply = z.object({
  event_log_id: z.int(),
  when: time,
  run_id: z.string().nullable(),
  task_id: z.string().nullable(),
  extra: z.string().transform(jsonOrNull).pipe(asked),
});
export type AuditEntry = z.output<typeof auditReply>;

const logLine = z.object({
  event: z.string(),
  error_detail: z
    .array(z.object({ exc_type: z.string(), exc_value: z.string() }))
    .optional()
    .catch(undefined),
});
export const logReply = z.object({ content: z.array(z.union([z.string(), logLine])) });
