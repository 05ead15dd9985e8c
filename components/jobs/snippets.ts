import type { JobView } from "@/lib/protocol/jobs";
import type { OrderView } from "@/lib/protocol/orders";
import type { Stage } from "@/lib/rules/decision/stages";
import { DEFAULT_WAIT_SECONDS } from "@/lib/rules/decision/types";
import { isCron, type CronSchedule, type Schedule } from "@/lib/rules/schedule/types";

/** Text as one word of a POSIX shell, in which nothing is expanded or run. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

const BIN = "$HOME/.local/bin";

/** The small script names this shell's Node, which cron's own PATH may not have. */
export function downloadSnippet(url: string, bin = BIN): string {
  return String.raw`mkdir -p "${bin}"
curl -fsS ${shellWord(`${url.replace(/\/+$/, "")}/api/v1/resumegate.mjs`)} -o "${bin}/resumegate.mjs"
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$(command -v node)" "${bin}/resumegate.mjs" > "${bin}/resumegate"
chmod +x "${bin}/resumegate"
export PATH="${bin}:$PATH"`;
}

type Wrapped = Pick<JobView, "name" | "schedule" | "stages"> &
  Partial<Pick<JobView, "period" | "needs" | "waitSeconds">>;

/** The one stage that the runner gives a command with no --stage. */
export const WHOLE_COMMAND: Stage = { name: "run", kind: "save" };

function needsFlags({ needs = [], waitSeconds = DEFAULT_WAIT_SECONDS }: Wrapped): string {
  const wait = needs.length > 0 && waitSeconds !== DEFAULT_WAIT_SECONDS ? ` --wait ${waitSeconds}` : "";
  return needs.map((job) => ` --needs ${shellWord(job)}`).join("") + wait;
}

/** It names the job's own stages, or the runner would ask to replace them. */
export function wrapSnippet(job: Wrapped): string {
  const { name, schedule, period, stages } = job;
  const rule = period && (period.unit !== "slot" || period.offset) ? ` --period ${period.unit}:${period.offset}` : "";
  const when = isCron(schedule)
    ? ` --cron ${shellWord(schedule.cron)} --time-zone ${shellWord(schedule.timeZone)}${rule}`
    : "";
  const isWhole = stages.every((stage) => stage.name === WHOLE_COMMAND.name && stage.kind === WHOLE_COMMAND.kind);
  const parts = isWhole ? [] : stages.map((stage) => ` --stage ${shellWord(`${stage.name}:${stage.kind}`)}`);
  return `resumegate run --job ${shellWord(name)}${when}${needsFlags(job)}${parts.join("")} -- ./your-job.sh`;
}

function scriptOf(stage: string, index: number): string {
  return `./${/^[a-z][\w-]*$/i.test(stage) ? stage : `stage-${index + 1}`}.sh`;
}

export function marksSnippet(stages: Stage[]): string {
  const lines = stages.map(({ name, kind }, index) => {
    const proof = kind === "external" ? " && ./read-it-back.sh && resumegate effect confirmed" : "";
    return `${runnerSnippet("stage", name)} && ${scriptOf(name, index)}${proof} || exit`;
  });
  return ["#!/bin/sh", ...lines].join("\n");
}

/** A crontab has no field for seconds. */
export function fitsCrontab(schedule: Schedule | null): schedule is CronSchedule {
  return isCron(schedule) && schedule.cron.split(/\s+/).length <= 5;
}

/** Cron reads no profile, and takes a bare % for the end of the command. */
function crontabLine(job: Wrapped, cron: string): string {
  const command = wrapSnippet(job).replaceAll("\\%", "\\''%").replaceAll("%", "\\%");
  return `${cron} PATH="${BIN}:$PATH" ${command}`;
}

export function changedLineSnippet(job: Wrapped): string {
  return fitsCrontab(job.schedule) ? crontabLine(job, job.schedule.cron) : wrapSnippet(job);
}

export function crontabSnippet(job: Wrapped, cron: string, url: string, token: string): string {
  const variables = environmentSnippet(url, token).replace(/^export /gm, "");
  return `${variables}\n${crontabLine(job, cron)}`;
}

export function environmentSnippet(url: string, token: string): string {
  return `export RESUMEGATE_URL=${shellWord(url)}\nexport RESUMEGATE_TOKEN=${shellWord(token)}`;
}

/** Only the stages: the runner keeps whatever else was set on the job's page. A JSON string is a YAML one too. */
export function configSnippet(job: string, stages: Stage[], settings: string[] = []): string {
  const lines = stages.flatMap(({ name, kind, needs }, index) => [
    `      - name: ${JSON.stringify(name)}`,
    `        kind: ${kind}`,
    ...(needs ? [`        needs: ${JSON.stringify(needs)}`] : []),
    `        run: ${scriptOf(name, index)}`,
  ]);
  return ["jobs:", `  ${JSON.stringify(job)}:`, ...settings, "    stages:", ...lines].join("\n");
}

export function changedConfigSnippet(job: Required<Wrapped>): string {
  const { name, schedule, period, stages, needs, waitSeconds } = job;
  const when = isCron(schedule)
    ? `{ cron: ${JSON.stringify(schedule.cron)}, timeZone: ${JSON.stringify(schedule.timeZone)} }`
    : schedule && `{ everySeconds: ${schedule.everySeconds} }`;
  const settings = [`    schedule: ${when}`, `    period: { unit: ${period.unit}, offset: ${period.offset} }`];
  if (needs.length > 0) settings.push(`    needs: ${JSON.stringify(needs)}`, `    waitSeconds: ${waitSeconds}`);
  return configSnippet(name, stages, settings);
}

export function logSnippet(job: string, period: string): string {
  const flag = `--period ${shellWord(period)}`;
  return job.startsWith("-")
    ? `resumegate log ${flag} -- ${shellWord(job)}`
    : `resumegate log ${shellWord(job)} ${flag}`;
}

export function runnerSnippet(command: "run" | "agent" | "drill" | "stage", name: string): string {
  return `resumegate ${command} ${name.startsWith("-") ? "-- " : ""}${shellWord(name)}`;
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

/** The run is named after the order, so sending it twice reports one run. */
export function resumeRecordSnippet(url: string, { id, job, period }: OrderView): string {
  const record = { job, period, runId: `resume-${id}`, orderId: id, status: "succeeded" };
  return String.raw`curl -fsS ${shellWord(`${url.replace(/\/+$/, "")}/api/v1/records`)} \
  -H "Authorization: Bearer $RESUMEGATE_TOKEN" \
  -H 'Content-Type: application/json' \
  -d ${shellWord(JSON.stringify(record))}`;
}

/** A POST, because an address may be set to take nothing else. */
export function resumePingSnippet(address: string, { id }: OrderView): string {
  return `curl -fsS -X POST ${shellWord(`${address}?order=${id}`)}`;
}

/** One line, so that it fits a crontab. The exit status says whether the job succeeded. */
export function pingSnippet(address: string): string {
  return `./your-job.sh; curl -fsS -m 10 --retry 3 -o /dev/null -X POST ${shellWord(address)}/$?`;
}
