import { Problem, isProblem } from "@/lib/base/errors";
import { summarizeParts } from "@/lib/features/health/overall";
import { readParts } from "@/lib/features/health/read-parts";
import { watcherHealth } from "@/lib/features/watcher/health";
import { requestError } from "@/lib/i18n/en/request-errors";
import { callerOf } from "@/lib/platform/access/actor";
import { changes } from "@/lib/platform/database/changes";
import type { Call, RouteSpec } from "@/lib/platform/http/route";
import { admit } from "./identify";
import { limits } from "./limits";

const RETRY_SECONDS = 5;

const held = new Map<string, number>();

/** Counts a stream or a long poll against its caller until it ends, and refuses one too many. */
export function holdOpen({ actor, response }: Pick<Call, "actor" | "response">): void {
  if (response.destroyed) return;
  const caller = callerOf(actor);
  const count = held.get(caller) ?? 0;
  if (count >= limits().streamsPerToken) {
    const message = requestError("tooManyStreams", { count });
    throw new Problem("too_many", message, [], RETRY_SECONDS);
  }
  held.set(caller, count + 1);
  response.on("close", () => {
    const left = (held.get(caller) ?? 0) - 1;
    if (left > 0) held.set(caller, left);
    else held.delete(caller);
  });
}

/** A session can run out, which raises no event. */
const ADMIT_AGAIN_MS = 5000;
const MOST_UNREAD_BYTES = 1_000_000;

interface Stream {
  send(event: string, json: string): void;
}

/** Server-sent events for as long as the caller is admitted. One who no longer is gets `farewell`, and the end. */
export function openStream(
  { actor, request, response }: Call,
  stopping: AbortSignal,
  callers: Pick<RouteSpec, "who" | "wallToken">,
  farewell: Parameters<Stream["send"]>,
): Stream {
  holdOpen({ actor, response });
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
  response.write("retry: 1000\n\n");

  const send: Stream["send"] = (event, json) => {
    // A reader that has stopped reading reconnects and reads everything again.
    if (response.writableLength > MOST_UNREAD_BYTES) response.destroy();
    else if (!response.writableEnded) response.write(`event: ${event}\ndata: ${json}\n\n`);
  };
  const end = (): void => void response.end();
  const admitAgain = (): void => {
    admit(request, callers).catch((error: unknown) => {
      if (isProblem(error, "unauthenticated") || isProblem(error, "forbidden")) send(...farewell);
      end();
    });
  };

  const admitting = setInterval(admitAgain, ADMIT_AGAIN_MS);
  changes.on("access", admitAgain);
  stopping.addEventListener("abort", end);
  response.on("close", () => {
    clearInterval(admitting);
    changes.off("access", admitAgain);
    stopping.removeEventListener("abort", end);
  });
  if (stopping.aborted) end();
  return { send };
}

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
