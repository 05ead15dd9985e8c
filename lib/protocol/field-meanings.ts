// The JSON Schema, the OpenAPI document and the manual's tables all take these texts from the schemas.
import type { z } from "zod";

export function described<Shape extends Record<string, z.ZodType>>(
  meanings: Record<string, string>,
  shape: Shape,
): Shape {
  const fields = Object.entries(shape).map(([name, field]) => [
    name,
    meanings[name] ? field.describe(meanings[name]) : field,
  ]);
  return Object.fromEntries(fields) as Shape;
}

export const JOB_MEANINGS = {
  description: "Text that is shown beside each stop.",
  owner: "The team or person to ask about the job.",
  runbook: "The http or https address of its runbook.",
  schedule: "`{cron, timeZone, calendar?}` or `{everySeconds}`. Without one, a missed start is not noticed.",
  period: "`{unit, offset}`: which period a scheduled time works on.",
  since: "When to begin expecting starts: now, or up to 10,000 scheduled times ago.",
  graceSeconds: "How late a start may be.",
  silenceSeconds: "How long a run may send nothing before it turns `unknown`.",
  maxDurationSeconds: "How long a run may take before it turns `unknown`.",
  answerTtlSeconds: "How long answers and the host's findings stay valid.",
  stages:
    "Up to 500 of `[{name, kind, needs?, repeatSafe?}]`. A stage without `needs` needs the one before. 取得, 集計, 保存 and 通知 also name the default four.",
  checks: "Extra questions for its checklist: `[{id, question, howToCheck?}]`.",
  caps: "Each period's limits: `{resumes, durationSeconds, costUsd}`. Null lifts one.",
  catchUp: "`each`, or `latest` if every run covers what was missed.",
  needsApproval: "A lead has to approve each resume.",
  urgent: "Its stops come first, and ignore quiet hours.",
  tags: "Labels by which lists are filtered and alerts are routed.",
  alerts: "`page`, or `summary` to leave its stops for the daily summary.",
  alertAfter: "How many stops in a row fire an alert, if it is safe to run again.",
  lateSeconds: "How late its records arrive by design.",
  paused: "Pauses the job.",
  resume: "`{via}`: what carries out a resume. A webhook adds `url` and `timeoutSeconds`.",
  overlap: "`allow` lets a period start while another runs. `hold` refuses that start, and delays a resume.",
  retry: "`{count, seconds, costUsd}`, all three: the limits on the runner's retries.",
  notepadReview: "A person's five answers on whether it needs a notepad.",
  worksOnPeriod: "The job works on its period and not on today, so `same_work` is not asked.",
  restSafe: "Apart from its items, the command is safe to run again, so `rest_safe` is not asked.",
  needs: "Up to 50 existing jobs that have to be done first.",
  waitSeconds: "How long a start waits for those jobs, from 0 to 7 days.",
};

export const RECORD_MEANINGS = {
  job: "The job's name.",
  period: "By default, that of its `orderId`, else the cron schedule's, else the run ID.",
  runId: "The same in all records of one run.",
  status: "`running`, `succeeded`, `failed`, `unknown`, or `refused` for a start that did nothing.",
  startedAt: "When the run started. A second value means that its ID was used twice.",
  lastSeenAt: "This record's time. By default, its arrival.",
  lastStage: "The last stage that succeeded, which says that all that it needs did too.",
  failedStage: "The stage that failed.",
  stageStates:
    "`{STAGE: STATE}`: `running`, `succeeded`, `failed`, `skipped` (it did not begin), `not_needed` (a condition left it out) or `reused` (from an earlier run). A later word on a stage replaces an earlier one.",
  input: "`{id, modifiedAt, rows, emptyConfirmed}`. The last says that there really was nothing to do.",
  artifact: "`{location, period, bytes, sha256, check}`. `check` is its validation: `passed`, `failed` or `unchecked`.",
  external: "Short for one external operation in the job's first external stage.",
  effects: "External operations: `[{key, stage, state, ref}]`. `state` is `not_done`, `confirmed` or `unknown`.",
  notepad: "`{key: value}`, as the run left it. Keys that have changed since keep their value.",
  notes: "The run's last 100 notes. They void no answer.",
  reason: "Why it stopped. The first 4,000 characters are kept.",
  nextOwner: "Who should act next.",
  resumeWhen: "What would allow a resume.",
  orderId: "The resume request that this run carries out.",
  host: "Where it ran.",
  exitCode: "The command's exit code.",
  costUsd: "The cost so far.",
  log: "The output. The last 64 KiB are kept.",
  stages: "`[{name, kind, needs?}]`: this run's stages, if they may differ from the job's.",
  refusal:
    "`{cause, period, by?, expectedAt?, emptiedOutputOf?, dropped?, waits?}`. `dropped` makes the period a stop at once, and `waits` marks a start that will ask again.",
  leftRunning: "How many processes the command left in the background.",
  usedWorkFolder: "Whether it left files in its work folder.",
  skippedBy: "Why the run did no work: `guard`, `lock` or `exit_code`.",
  reasonStatement: "From the runner: `reason` as a code with values, which pages translate.",
  noteStatements: "The same for the notes that the runner wrote.",
};

/** What resumegate.yaml has beyond a job's definition. */
export const FILE_MEANINGS = {
  stateDirectory: "Holds the work folders and the journal. By default, `.resumegate` beside the file.",
  jobs: "The jobs, by name.",
};

export const FILE_JOB_MEANINGS = {
  resume: JOB_MEANINGS.resume,
  stages: "Its stages, up to 500.",
  directory: "Where its commands run. By default, the file's folder.",
  env: "Variables for its commands.",
  sendLog: "Sends the last 64 KiB of output when a run ends. By default, no log leaves the host.",
  offline: "`run` or `hold`: what to do when the server is out of reach.",
  inputFile: "The input to inspect after a stop. `$NAME` and `${NAME:-default}` are filled in.",
  stagesAtOnce: "How many stages that are ready may run side by side. By default, 4.",
  drill: "How to break the job on purpose.",
};

export const FILE_STAGE_MEANINGS = {
  name: "The stage's name.",
  kind: "`input`, `compute`, `save` or `external`.",
  needs: "The stages that have to be done first. By default, the one before. `[]` means none.",
  run: "A line for `/bin/sh`, or a list of a program and its arguments.",
  timeoutSeconds: "Its time limit. By default, there is none.",
  env: "Variables that override the job's.",
  check: "The inspection command of a writing stage.",
  okExit: "Further exit codes that mean success.",
  skipExit: "Exit codes that mean that it, and all that depends on it, has nothing to do.",
  output: "`claude` or `codex` if it prints that AI agent's JSON, or `text`. By default, the command decides.",
};
