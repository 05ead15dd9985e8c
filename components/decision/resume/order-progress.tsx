import { clsx } from "clsx";
import { Check, CircleDashed, Hourglass, LoaderCircle } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodLink, useWhatHappened } from "@/components/decision/period-words";
import { isByHand } from "@/components/decision/resume-ways";
import { useDecisionPage } from "@/components/periods/decision-context";
import { lookOf, useLookWord } from "@/components/periods/state-look";
import { useConnectors } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { isSent, type OrderView } from "@/lib/protocol/orders";
import { isLive } from "@/lib/rules/decision/types";
import { ManualSteps } from "./manual-steps";
import { EndCause } from "./order-end";

function Steps({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume.step");
  const called = useTranslations("resume.called");
  const { hasRunner } = useDecisionPage();
  const system = useConnectors()(order.via)?.title;
  const byHost = order.claimedBy ? t("claimedBy", { agent: order.claimedBy }) : t("claimed");
  const claimed = system ? called("step", { system }) : order.via === "webhook" ? t("posted") : byHost;
  const skipsClaim = order.endCause === "call_not_sent" || (isByHand(order.via, hasRunner) && !order.claimedAt);
  const steps = [
    { at: order.issuedAt, words: t("ordered", { name: order.by.name }) },
    ...(skipsClaim ? [] : [{ at: order.claimedAt, words: claimed }]),
    { at: order.startedAt, words: t("started") },
    { at: order.status === "finished" ? order.endedAt : null, words: t("ended") },
    // A run that was started by hand carries the order out without claiming it.
  ].filter(({ at }, index, all) => at || (isLive(order) && !all.slice(index).some((later) => later.at)));
  const awaited = steps.find(({ at }) => !at);
  return (
    <ol className="space-y-2 text-sm">
      {steps.map((step) => {
        const Icon = step.at ? Check : step === awaited ? LoaderCircle : CircleDashed;
        return (
          <li key={step.words} className={clsx("flex flex-wrap items-center gap-x-2.5", !step.at && "text-muted")}>
            <Icon
              className={clsx(step === awaited && "animate-spin", (step.at || step === awaited) && "text-accent")}
            />
            <span className="min-w-0 flex-1">{step.words}</span>
            <span className="text-xs text-muted">{step.at ? <Time at={step.at} withSeconds /> : t("notYet")}</span>
          </li>
        );
      })}
    </ol>
  );
}

/** An order is not a success, so its end is worded from the period's own verdict. */
function Ending({ order }: { order: OrderView }): ReactNode {
  const lookWord = useLookWord();
  const sentence = useWhatHappened();
  const { decision, job } = useDecisionPage();
  const { word, tone, icon } = lookOf(decision, job.confirmed);
  return (
    <Notice tone={tone} icon={icon} title={lookWord(word)}>
      {order.endCause && order.endCause !== "run_ended" && <EndCause order={order} job={job} />}
      <p>{sentence}</p>
    </Notice>
  );
}

function WhileWaiting({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume");
  const canAct = useHasRole("responder");
  const page = useDecisionPage();
  const { decision, heldByPeriod } = page;
  if (isSent(order.via) && order.status === "claimed")
    return <p className="text-sm text-muted">{t(order.via === "webhook" ? "webhook.sent" : "called.sent")}</p>;
  return (
    <>
      {heldByPeriod && (
        <Notice tone="tone-amber" icon={Hourglass}>
          {t.rich("held", { period: () => <PeriodLink period={heldByPeriod} /> })}
        </Notice>
      )}
      <ManualSteps order={order} host={page} lastDecline={decision.orders.at(-2)?.decline} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-xs text-muted">{t.rich("expires", { time: () => <Time at={order.expiresAt} /> })}</p>
        {canAct && (
          <ActionButton size="small" action={() => callApi("POST", `/orders/${order.id}/cancel`, {})}>
            {t("cancel")}
          </ActionButton>
        )}
      </div>
    </>
  );
}

export function OrderProgress({ order }: { order: OrderView }): ReactNode {
  return (
    <div aria-live="polite" className="space-y-4">
      <Steps order={order} />
      {(order.status === "issued" || order.status === "claimed") && <WhileWaiting order={order} />}
      {!isLive(order) && <Ending order={order} />}
    </div>
  );
}
