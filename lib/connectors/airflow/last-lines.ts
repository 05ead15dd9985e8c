import type { LinesAsked } from "@/lib/core/sources/connector";
import type { LastLines } from "@/lib/protocol/attempts";
import { find, runPath } from "./api";
import type { RunRef } from "./attempt-records";
import { nameOfTry } from "./read-run";
import { logReply } from "./replies";
import type { AirflowSettings } from "./settings";

const MOST_TRIES = 5;
const MOST_LINES = 40;
/** Airflow's own page folds its log at these. */
const FOLD = /^::(end)?group::/;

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
    const task = `${runPath({ dag_id: dagId, dag_run_id: dagRunId })}/taskInstances/${encodeURIComponent(each.taskId)}`;
    const query = { map_index: each.index, full_content: "true" };
    const log = await find(settings, `${task}/logs/${each.number}`, logReply, query);
    const lines = (log?.content ?? []).flatMap((line) =>
      typeof line === "string"
        ? line
        : [line.event, ...(line.error_detail ?? []).map(({ exc_type, exc_value }) => `${exc_type}: ${exc_value}`)],
    );
    const text = lines.filter((line) => !FOLD.test(line)).slice(-MOST_LINES);
    found.push({ name: nameOfTry(each), text: text.length > 0 ? text.join("\n") : null });
  }
  return found;
}
