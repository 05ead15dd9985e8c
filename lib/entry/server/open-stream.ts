import { isProblem } from "@/lib/base/errors";
import { changes } from "@/lib/platform/database/changes";
import { holdOpen } from "./hold-open";
import { admit } from "./identify";
import type { Call, RouteSpec } from "./route";

/** A session can run out, which raises no event. */
const ADMIT_AGAIN_MS = 5000;
const MOST_UNREAD_BYTES = 1_000_000;

export interface Stream {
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
