import { asFailure, callApi } from "@/components/ui/call-api";
import { followEvents } from "@/components/ui/event-stream";
import type { Wall } from "@/lib/protocol/wall";

/** The server sends the wall at least every two seconds. */
export const SILENCE_MS = 10_000;
const RETRY_MS = 2000;

export interface Feed {
  status: "connecting" | "live" | "lost" | "refused";
  /** The last that was received. Nothing earlier is kept. */
  wall: Wall | null;
  /** By this browser's clock. */
  receivedAt: number;
}

export const CONNECTING: Feed = { status: "connecting", wall: null, receivedAt: 0 };
const REFUSED: Feed = { ...CONNECTING, status: "refused" };

/** Swaps the link's token, if there is one, and then follows the wall until the returned function is called. */
export function followWall(token: string | null, update: (change: (last: Feed) => Feed) => void): () => void {
  let stopped = false;
  let stopStep: () => void = () => undefined;

  function follow(): void {
    let asking = false;
    stopStep = followEvents({
      path: "/wall/events",
      silenceMs: SILENCE_MS,
      on: {
        wall: (wall: Wall) => update(() => ({ status: "live", wall, receivedAt: Date.now() })),
        refused: () => update(() => REFUSED),
      },
      async onLost() {
        update((last) => (last.status === "refused" ? last : { ...last, status: "lost" }));
        // A stream does not say why it failed. One question at a time, or a server that hangs would use up the connections.
        if (asking) return;
        asking = true;
        const failure = await callApi("GET", "/wall").then(() => null, asFailure);
        asking = false;
        if (!stopped && failure?.code === "unauthenticated") update(() => REFUSED);
      },
    });
  }

  async function swap(): Promise<void> {
    const failure = await callApi("POST", "/wall/session", { token }).then(() => null, asFailure);
    if (stopped) return;
    // With a link that is refused, the screen may still have an earlier cookie or a session. The stream will tell.
    if (!failure || failure.code === "unauthenticated" || failure.code === "bad_input") return follow();
    update((last) => ({ ...last, status: "lost" }));
    const timer = setTimeout(swap, RETRY_MS);
    stopStep = () => clearTimeout(timer);
  }

  if (token) void swap();
  else follow();
  return () => {
    stopped = true;
    stopStep();
  };
}
