import { readParts } from "@/lib/features/health/read-parts";
import { summarizeParts } from "@/lib/features/health/summarize-parts";
import { watcherHealth } from "@/lib/features/watcher/health";
import { changes } from "@/lib/platform/database/changes";
import { openStream } from "./open-stream";
import type { Call } from "./route";

const GATHER_MS = 100;
const TICK_MS = 5000;
const MOST_JOBS_NAMED = 50;

/** Says only which jobs changed. A page then reads them again, so it can never drift from the server. */
export function streamEvents(call: Call, stopping: AbortSignal): void {
  if (call.response.destroyed) return;
  // Someone who was removed gets one last notice, so that their page reloads into the sign-in form.
  const stream = openStream(call, stopping, { who: "viewer" }, ["change", JSON.stringify({ all: true, jobs: [] })]);
  const send = (event: string, data: unknown): void => stream.send(event, JSON.stringify(data));

  const changed = new Set<string>();
  let gathering: NodeJS.Timeout | undefined;
  const flush = (): void => {
    const all = changed.size > MOST_JOBS_NAMED;
    send("change", { all, jobs: all ? [] : [...changed] });
    changed.clear();
    gathering = undefined;
  };
  const onJob = (name: string): void => {
    if (changed.size <= MOST_JOBS_NAMED) changed.add(name);
    gathering ??= setTimeout(flush, GATHER_MS);
  };
  // The reader's role may be what changed. It also follows `anything`.
  const onAccess = (): void => send("change", { all: true, jobs: [] });
  const tick = (): void => {
    const now = new Date();
    send("tick", watcherHealth(now));
    void readParts(now).then((parts) => send("health", summarizeParts(parts)));
  };

  tick();
  const ticking = setInterval(tick, TICK_MS);
  changes.on("job", onJob).on("access", onAccess);
  call.response.on("close", () => {
    clearInterval(ticking);
    clearTimeout(gathering);
    changes.off("job", onJob).off("access", onAccess);
  });
}
