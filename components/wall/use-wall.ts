import { useEffect, useEffectEvent, useState } from "react";
import { asFailure, callApi, withQuery } from "@/components/ui/call-api";
import { followEvents } from "@/components/ui/event-stream";
import { usePreferences } from "@/components/ui/preferences-context";
import type { Wall } from "@/lib/protocol/wall";
import { takeWallLink } from "./wall-link";

/** The server sends the wall at least every two seconds. */
export const SILENCE_MS = 10_000;
const RETRY_MS = 2000;

interface Feed {
  status: "connecting" | "live" | "lost" | "refused";
  /** The last that was received. Nothing earlier is kept. */
  wall: Wall | null;
  /** By this browser's clock. */
  receivedAt: number;
}

export const CONNECTING: Feed = { status: "connecting", wall: null, receivedAt: 0 };
const REFUSED: Feed = { ...CONNECTING, status: "refused" };

/** Swaps the link's token, if there is one, and then follows the wall until the returned function is called. */
export function followWall(
  token: string | null,
  tag: string | undefined,
  update: (change: (last: Feed) => Feed) => void,
): () => void {
  let stopped = false;
  let stopStep: () => void = () => undefined;

  function follow(): void {
    let asking = false;
    stopStep = followEvents({
      path: tag ? withQuery("/wall/events", { tag }) : "/wall/events",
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

export function useWall(): Feed {
  const [feed, setFeed] = useState(CONNECTING);
  const { choose } = usePreferences();
  const open = useEffectEvent(() => {
    const { token, locale, tag } = takeWallLink();
    if (locale) choose("wallLocale", locale);
    return followWall(token, tag, setFeed);
  });

  useEffect(() => {
    let stop: (() => void) | undefined;
    const openAgain = (): void => {
      stop?.();
      stop = open();
    };
    // Only once Next's router has started, or it would put the link back into the address bar.
    const starting = setTimeout(openAgain);
    // A new link that is opened over the wall loads no page.
    addEventListener("hashchange", openAgain);
    return () => {
      clearTimeout(starting);
      removeEventListener("hashchange", openAgain);
      stop?.();
    };
  }, []);

  return feed;
}

/** Whole seconds since then, counted here, so that it goes on when the server does not. */
export function useSecondsSince(then: number): number {
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.floor((now - then) / 1000));
}
