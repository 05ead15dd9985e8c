import { Problem } from "@/lib/base/errors";
import { callerOf } from "@/lib/platform/access/actor";
import { limits } from "./limits";
import type { Call } from "./route";

const RETRY_SECONDS = 5;

const held = new Map<string, number>();

/** Counts a stream or a long poll against its caller until it ends, and refuses one too many. */
export function holdOpen({ actor, response }: Pick<Call, "actor" | "response">): void {
  if (response.destroyed) return;
  const caller = callerOf(actor);
  const count = held.get(caller) ?? 0;
  if (count >= limits().streamsPerToken) {
    const message = `This token has ${count} streams and long polls open, which is the limit. Close one, use another token, or raise RESUMEGATE_STREAMS_PER_TOKEN.`;
    throw new Problem("too_many", message, [], RETRY_SECONDS);
  }
  held.set(caller, count + 1);
  response.on("close", () => {
    const left = (held.get(caller) ?? 0) - 1;
    if (left > 0) held.set(caller, left);
    else held.delete(caller);
  });
}
