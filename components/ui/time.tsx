import { useTranslations } from "next-intl";
import { createContext, use, type ReactNode } from "react";
import { formatTime } from "@/lib/base/format-time";
import { useNow } from "./clock";
import { usePreferences } from "./preferences-context";
import { useDuration } from "./use-duration";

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
  const t = useTranslations("common.duration");
  const duration = useDuration();
  const minutes = Math.floor((useNow() - Date.parse(at)) / 60_000);
  return (
    <time dateTime={at} title={useFormatTime()(at)} className="whitespace-nowrap">
      {minutes < 1 ? t("justNow") : t("ago", { duration: duration(minutes * 60) })}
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
