import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useFormatTime } from "@/components/ui/time";
import type { AlertView, Attention } from "@/lib/protocol/alerts";

/** Who has been told, when, and what comes next. */
export function AlertState({ alert, told, routed }: Attention & { alert: AlertView }): ReactNode {
  const t = useTranslations("alerts");
  const formatTime = useFormatTime();
  const { status, nextAt } = alert;
  const past = (["raised", "reminded", "escalated", "closed"] as const).flatMap((step) => {
    const at = alert[`${step}At`];
    // With no channel, a reminder reached nobody.
    return at && (routed || step === "raised" || step === "closed") ? t(step, { time: formatTime(at) }) : [];
  });
  const channels = told.map(({ channel, at }) =>
    at ? t("told", { channel, time: formatTime(at) }) : t("notToldYet", { channel }),
  );
  const next =
    status === "summary" || status === "paused"
      ? t(`status.${status}`)
      : nextAt && status !== "closed" && status !== "running" && t(`status.${status}`, { time: formatTime(nextAt) });
  return (
    <>
      {past.length > 0 && <p>{[...past, ...channels].join(" ")}</p>}
      {routed ? next && <p>{next}</p> : status !== "closed" && <p className="font-medium text-ink">{t("unrouted")}</p>}
    </>
  );
}
