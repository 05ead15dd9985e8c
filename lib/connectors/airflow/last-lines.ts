import type { LinesAsked } from "@/lib/core/sources/connector";
import type { LastLines } from "@/lib/protocol/attempts";
import { find, runPath, type Access } from "./api";
import type { RunRef } from "./attempt-records";
import { nameOfTry, type TryKey } from "./read-run";
import { logReply, type RunKey } from "./replies";
import type { AirflowSettings } from "./settings";

const MOST_TRIES = 5;
const MOST_LINES = 40;
/** Airflow's own page folds its log at these. */
const FOLD = /^::(end)?group::/;

export async function readLog(access: Access, run: RunKey, { taskId, index, number }: TryKey): Promise<string[]> {
  const path = `${runPath(run)}/taskInstances/${encodeURIComponent(taskId)}/logs/${number}`;
  const log = await find(access, path, logReply, { map_index: index, full_content: "true" });
  const lines = (log?.content ?? []).flatMap((line) =>
    typeof line === "string"
      ? line
      : [line.event, ...(line.error_detail ?? []).map(({ exc_type, exc_value }) => `${exc_type}: ${exc_value}`)],
  );
  return lines.filter((line) => !FOLD.test(line));
}

export async function lastLines({ settings, attempt }: LinesAsked<AirflowSettings>): Promise<LastLines[]> {
  const {
    dagId,
    dagRunId,
    attempt: { number, tries },
  } = attempt.ref as RunRef;
  const failed = tries.filter(({ state }) => state === "failed");
  const ownFirst = failed.toSorted((a, b) => Number(b.attempt === number) - Number(a.attempt === number));
  const found: LastLines[] = [];
  for (const each of ownFirst.slice(0, MOST_TRIES)) {
    const text = (await readLog(settings, { dag_id: dagId, dag_run_id: dagRunId }, each)).slice(-MOST_LINES);
    found.push({ name: nameOfTry(each), text: text.length > 0 ? text.join("\n") : null });
  }
  return found;
}
