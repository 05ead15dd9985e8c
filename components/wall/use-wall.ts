import { useEffect, useEffectEvent, useState } from "react";
import { usePreferences } from "@/components/ui/preferences-context";
import { CONNECTING, followWall, type Feed } from "./follow-wall";
import { takeWallLink } from "./wall-link";

export function useWall(): Feed {
  const [feed, setFeed] = useState(CONNECTING);
  const { choose } = usePreferences();
  const open = useEffectEvent(() => {
    const { token, locale } = takeWallLink();
    if (locale) choose("locale", locale);
    return followWall(token, setFeed);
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
