import { EyeOff } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { useFormatTime, useDuration } from "@/components/ui/time";
import type { UnwatchedSpan } from "@/lib/protocol/health";

export function UnwatchedBadge(): ReactNode {
  const t = useTranslations("job.unwatched");
  return (
    <Badge hollow icon={EyeOff}>
      {t("badge")}
    </Badge>
  );
}

const MOST_SPANS = 3;

/** `onePeriod` words it for a period that was due in the span. */
export function UnwatchedNotice({ spans, onePeriod }: { spans: UnwatchedSpan[]; onePeriod?: boolean }): ReactNode {
  const t = useTranslations("job.unwatched");
  const formatTime = useFormatTime();
  const duration = useDuration();
  if (spans.length === 0) return null;
  return (
    <Notice icon={EyeOff} title={t(onePeriod ? "periodTitle" : "title")}>
      {spans.length > MOST_SPANS && <p>{t("earlier", { count: spans.length - MOST_SPANS })}</p>}
      {spans.slice(-MOST_SPANS).map(({ from, to }) => (
        <p key={from} className="font-medium">
          {t("span", {
            from: formatTime(from),
            to: formatTime(to),
            duration: duration(Math.round((Date.parse(to) - Date.parse(from)) / 1000)),
          })}
        </p>
      ))}
      <p>{t(onePeriod ? "periodBody" : "body")}</p>
    </Notice>
  );
}
