import { hasRole } from "@/lib/access/actor";
import { changes } from "@/lib/changes";
import { watcherHealth } from "@/lib/watcher/health";
import { identify } from "./identify";
import type { Call } from "./route";

const GATHER_MS = 100;
const TICK_MS = 5000;
const MOST_JOBS_NAMED = 50;

/** Says only which jobs changed. A page then reads them again, so it can never drift from the server. */
export function streamEvents({ request, response }: Call, stopping: AbortSignal): void {
  if (response.destroyed) return;
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
  const send = (event: string, data: unknown): void => {
    // A reader that has stopped reading reconnects and reads everything again.
    if (response.writableNeedDrain) response.destroy();
    else if (!response.writableEnded) response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  };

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
  const end = (): void => void response.end();
  const onAccess = (): void => {
    identify(request).then((actor) => {
      // Someone who was removed gets one last notice, so that their page reloads into the sign-in form.
      if (actor && hasRole(actor, "viewer")) return;
      send("change", { all: true, jobs: [] });
      end();
    }, end);
  };
  const tick = (): void => send("tick", watcherHealth(new Date()));

  response.write("retry: 1000\n\n");
  tick();
  const ticking = setInterval(tick, TICK_MS);
  changes.on("job", onJob).on("access", onAccess);
  stopping.addEventListener("abort", end);
  response.on("close", () => {
    clearInterval(ticking);
    clearTimeout(gathering);
    changes.off("job", onJob).off("access", onAccess);
    stopping.removeEventListener("abort", end);
  });
}
