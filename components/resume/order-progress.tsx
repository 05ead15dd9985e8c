import { clsx } from "clsx";
import { Check, CircleDashed, LoaderCircle } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { shellWord } from "@/components/connect/shell-word";
import { useDecisionPage } from "@/components/decision/decision-context";
import { useSentence } from "@/components/decision/use-sentence";
import { useHasRole } from "@/components/shell/reader";
import { lookOf } from "@/components/state/state-look";
import { useStageName } from "@/components/state/use-stage-name";
import { Time } from "@/components/time/time";
import { ActionButton } from "@/components/ui/action-button";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { isLive } from "@/lib/decision/types";
import type { OrderView } from "@/lib/resumes/views";
import { wayOfOrder } from "@/lib/resumes/ways";
import { systemOf } from "./system-of";

function Steps({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume.step");
  const called = useTranslations("resume.called");
  const system = systemOf(order);
  const byHost = order.claimedBy ? t("claimedBy", { agent: order.claimedBy }) : t("claimed");
  const claimed = system ? called("step", { system }) : order.via === "webhook" ? t("posted") : byHost;
  const steps = [
    { at: order.issuedAt, words: t("ordered", { name: order.by.name }) },
    ...(order.via === "by_hand" ? [] : [{ at: order.claimedAt, words: claimed }]),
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
  const t = useTranslations();
  const sentence = useSentence();
  const { decision, job } = useDecisionPage();
  const { word, tone, icon } = lookOf(decision, job.confirmed);
  return (
    <Notice tone={tone} icon={icon} title={t(`states.state.${word}`)}>
      {order.endCause && order.endCause !== "run_ended" && (
        <p>
          {t(`resume.endCause.${order.endCause}`)} {order.endNote}
        </p>
      )}
      <p>{sentence}</p>
    </Notice>
  );
}

function WhileWaiting({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume");
  const canAct = useHasRole("responder");
  const { agent } = useDecisionPage().job;
  const stageName = useStageName();
  if (wayOfOrder(order).sent && order.status === "claimed")
    return <p className="text-sm text-muted">{t(order.via === "webhook" ? "webhook.sent" : "called.sent")}</p>;
  const byCommand = order.status === "issued" && (order.via === "manual" || (order.via === "agent" && !agent?.online));
  return (
    <>
      {order.via === "hermes" && !agent?.online && <Notice tone="tone-amber">{t("called.agentAway")}</Notice>}
      {order.via === "by_hand" && (
        <div className="space-y-2 text-sm">
          <p className="font-medium">{t("byHand.lead", { stage: stageName(order.fromStage) })}</p>
          <p>{t("byHand.counts", { period: order.period })}</p>
          <p className="text-muted">{t("byHand.otherwise")}</p>
        </div>
      )}
      {byCommand && (
        <div className="space-y-2 text-sm">
          <p>{t(order.via === "manual" ? "manual.lead" : "manual.agentAway")}</p>
          <CodeBlock label={t("manual.command")} text={`resumegate resume ${shellWord(order.id)}`} />
          {order.via === "manual" && <p className="text-muted">{t("manual.orByHand")}</p>}
        </div>
      )}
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
