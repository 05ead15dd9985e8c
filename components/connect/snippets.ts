import type { Stage } from "@/lib/decision/stages";
import { type CronSchedule, isCron, type Schedule } from "@/lib/schedule/types";
import { shellWord } from "./shell-word";

export const TOKEN_PLACEHOLDER = "PASTE_THE_JOB_TOKEN";

const BIN = "$HOME/.local/bin";

/** The small script names this shell's Node, which cron's own PATH may not have. */
export function downloadSnippet(url: string): string {
  return String.raw`mkdir -p "${BIN}"
curl -fsS ${shellWord(`${url.replace(/\/+$/, "")}/api/v1/resumegate.mjs`)} -o "${BIN}/resumegate.mjs"
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$(command -v node)" "${BIN}/resumegate.mjs" > "${BIN}/resumegate"
chmod +x "${BIN}/resumegate"
export PATH="${BIN}:$PATH"`;
}

export function wrapSnippet(job: string, schedule: Schedule | null): string {
  const when = isCron(schedule)
    ? ` --cron ${shellWord(schedule.cron)} --time-zone ${shellWord(schedule.timeZone)}`
    : "";
  return `resumegate run --job ${shellWord(job)}${when} -- ./your-job.sh`;
}

/** A crontab has no field for seconds. */
export function fitsCrontab(schedule: Schedule | null): schedule is CronSchedule {
  return isCron(schedule) && schedule.cron.split(/\s+/).length <= 5;
}

/** Cron reads no profile, and takes a bare % for the end of the command. */
export function crontabSnippet(job: string, schedule: CronSchedule, url: string, token: string): string {
  const command = wrapSnippet(job, schedule).replaceAll("\\%", "\\''%").replaceAll("%", "\\%");
  const variables = environmentSnippet(url, token).replace(/^export /gm, "");
  return `${variables}\n${schedule.cron} PATH="${BIN}:$PATH" ${command}`;
}

export function environmentSnippet(url: string, token: string): string {
  return `export RESUMEGATE_URL=${shellWord(url)}\nexport RESUMEGATE_TOKEN=${shellWord(token)}`;
}

/** Only the stages: the runner keeps whatever else was set on the job's page. A JSON string is a YAML one too. */
export function configSnippet(job: string, stages: Stage[]): string {
  const lines = stages.flatMap(({ name, kind }, index) => [
    `      - name: ${JSON.stringify(name)}`,
    `        kind: ${kind}`,
    `        run: ./${/^[a-z][\w-]*$/i.test(name) ? name : `stage-${index + 1}`}.sh`,
  ]);
  return ["jobs:", `  ${JSON.stringify(job)}:`, "    stages:", ...lines].join("\n");
}

export function runnerSnippet(command: "run" | "agent" | "drill", job: string): string {
  return `resumegate ${command} ${job.startsWith("-") ? "-- " : ""}${shellWord(job)}`;
}

export function curlSnippet(job: string): string {
  return String.raw`RUN_ID="$(date +%s)-$$"
report() {
  curl -fsS --retry 3 -o /dev/null "$RESUMEGATE_URL/api/v1/records" \
    -H "Authorization: Bearer $RESUMEGATE_TOKEN" -H 'Content-Type: application/json' \
    -d ${shellWord(`{"job":${JSON.stringify(job)},"runId":"`)}"$RUN_ID"'",'"$1"'}'
}
report '"status":"running","startedAt":"'"$(date -u +%Y-%m-%dT%H:%M:%SZ)"'"'
if ./your-job.sh; then report '"status":"succeeded"'; else report '"status":"failed"'; fi`;
}
