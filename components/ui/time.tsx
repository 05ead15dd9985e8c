import { createContext, use, useEffect, useState, type ReactNode } from "react";
import { formatTime } from "@/lib/base/format-time";
import { wordDuration } from "@/lib/protocol/word-measures";
import { usePreferences, useTranslator } from "./preferences-context";

const TICK_MS = 5000;
const Now = createContext(0);

/** The server's time, kept going in the browser, so that a wrong clock on a laptop does not change an age. */
export function Clock({ serverNow, children }: { serverNow: number; children: ReactNode }): ReactNode {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    const ahead = serverNow - Date.now();
    const timer = setInterval(() => setNow(Date.now() + ahead), TICK_MS);
    return () => clearInterval(timer);
  }, [serverNow]);
  return <Now value={Math.max(now, serverNow)}>{children}</Now>;
}

export function useNow(): number {
  return use(Now);
}

export function useDuration(): (seconds: number) => string {
  const t = useTranslator();
  return (seconds) => wordDuration(t, seconds);
}

/** The zone of the job that the times inside belong to; null where it has none. */
export const JobZone = createContext<string | null>(null);

export function useFormatTime(): (at: string | number, withSeconds?: boolean) => string {
  const { zone, ownZone } = usePreferences();
  const jobZone = use(JobZone);
  const shown = { job: jobZone ?? ownZone, mine: ownZone, utc: "UTC" }[zone];
  return (at, withSeconds) => formatTime(at, shown, withSeconds);
}

export function Time({ at, withSeconds }: { at: string; withSeconds?: boolean }): ReactNode {
  return <time dateTime={at}>{useFormatTime()(at, withSeconds)}</time>;
}

export function Ago({ at }: { at: string }): ReactNode {
  const t = useTranslator();
  const duration = useDuration();
  const minutes = Math.floor((useNow() - Date.parse(at)) / 60_000);
  return (
    <time dateTime={at} title={useFormatTime()(at)} className="whitespace-nowrap">
      {minutes < 1 ? t("common.duration.justNow") : t("common.duration.ago", { duration: duration(minutes * 60) })}
    </time>
  );
}

/** Who did something, and when. */
export function Byline({ name, at }: { name: string; at: string }): ReactNode {
  return (
    <span className="text-xs text-muted">
      {name} · <Time at={at} />
    </span>
  );
}
