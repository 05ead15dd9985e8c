import type { Stage } from "@/lib/decision/stages";
import { shellWord } from "./shell-word";

export const TOKEN_PLACEHOLDER = "PASTE_THE_JOB_TOKEN";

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

export function runnerSnippet(command: "run" | "agent", job: string): string {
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
