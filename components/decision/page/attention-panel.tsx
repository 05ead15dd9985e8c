import { clsx } from "clsx";
import { Bell, UserCheck } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { TakeButton } from "@/components/periods/take-button";
import { useCurrentUser } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { useFormatTime } from "@/components/ui/time";
import type { AlertView, Attention } from "@/lib/protocol/alerts";
import { isStopped } from "@/lib/rules/decision/types";

/** Who has been notified, when, and what comes next. */
function AlertState({ alert, told, routed }: Attention & { alert: AlertView }): ReactNode {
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

export function AttentionPanel({ attention }: { attention: Attention }): ReactNode {
  const t = useTranslations("alerts");
  const user = useCurrentUser();
  const chains = useTranslations("chains.stop");
  const { job, period, state, reason, planId, waitingJobs } = useDecisionPage().decision;
  const { owner, alert, alertAfter, othersUntaken } = attention;
  const stopped = isStopped(state);
  if (!stopped && !alert?.raisedAt) return null;

  const onlyWaits = !!planId || reason === "upstream_stopped" || reason === "stale_input";
  const noAlert = onlyWaits ? chains("noAlert") : alertAfter ? t("waitsForMore", { count: alertAfter }) : t("history");
  // The chain's own notice has the next step.
  const isNextStep = !owner && !onlyWaits && waitingJobs.length === 0;
  const mine = owner?.id === user.id;
  const canTake = stopped && !mine && user.roles.includes("responder");
  const canRelease = stopped && owner && (mine || user.roles.includes("lead"));
  const Icon = stopped && owner ? UserCheck : Bell;
  return (
    <section
      aria-label={t("attention")}
      className={clsx(PANEL, "flex flex-wrap items-center gap-2 px-4 py-3 text-sm max-lg:-order-1")}
    >
      <div className="flex min-w-0 flex-1 basis-66 gap-2.5">
        <Icon className={clsx("mt-0.5", stopped && owner ? "text-accent" : "text-muted")} />
        <div className="min-w-0 space-y-0.5 wrap-anywhere text-muted">
          {stopped && (
            <p aria-live="polite" className="font-semibold text-ink">
              {!owner ? t("nobody") : mine ? t("you") : t("owner", { name: owner.name })}
            </p>
          )}
          {alert ? <AlertState {...attention} alert={alert} /> : <p>{noAlert}</p>}
          {canTake && othersUntaken > 0 && <p>{t("takesOthers", { count: othersUntaken })}</p>}
        </div>
      </div>
      {canTake && (
        <TakeButton job={job} period={period} takeOver={!!owner} variant={isNextStep ? "primary" : "plain"} />
      )}
      {canRelease && (
        <ActionButton action={() => callApi("POST", "/stops/release", { job, period })}>{t("release")}</ActionButton>
      )}
    </section>
  );
}
