import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { shellWord } from "@/components/jobs/shell-word";
import { useDecisionPage } from "@/components/periods/decision-context";
import { CodeBlock } from "@/components/ui/code-block";
import { Mono } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { OrderView } from "@/lib/protocol/orders";
import { NEEDS_MANUAL } from "./end-cause";

/** For a job with a runner, where no agent will take the order. */
export function CommandSteps({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume.manual");
  const lastDecline = useDecisionPage().decision.orders.at(-2)?.decline;
  const manual = order.via === "manual";
  const declinedBefore = manual && !order.latestEnv && !!lastDecline && NEEDS_MANUAL.includes(lastDecline.code);
  const values = { period: shellWord(order.period), code: (text: ReactNode) => <Mono>{text}</Mono> };
  return (
    <div className="space-y-2 text-sm">
      {declinedBefore && (
        <Notice tone="tone-amber">
          <p>{t.rich("declinedBefore", values)}</p>
        </Notice>
      )}
      <p>{t(manual ? "lead" : "agentAway")}</p>
      <CodeBlock label={t("command")} text={`resumegate resume ${shellWord(order.id)}`} />
      {manual && !declinedBefore && <p className="text-muted">{t.rich("orUsualCommand", values)}</p>}
    </div>
  );
}
