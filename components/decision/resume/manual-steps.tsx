import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { resumePingSnippet, resumeRecordSnippet, shellWord } from "@/components/jobs/snippets";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { CodeBlock } from "@/components/ui/code-block";
import { Mono } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import type { OrderView } from "@/lib/protocol/orders";
import { NEEDS_MANUAL } from "./order-end";

/** For a job that no runner starts: what to run, and how to report it so that it counts as this resume. */
export function ByHandSteps({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations("resume.byHand");
  const stageName = useStageName();
  const { job, pingAddress, publicUrl } = useDecisionPage();
  const origin = useBrowserValue(() => location.origin, "");
  const lead = t("lead", { stage: stageName(order.fromStage), period: order.period });

  // Its source reports the run, so a record from the person would be a second one.
  if (job.source) {
    return (
      <div className="space-y-2 text-sm">
        <p className="font-medium">{lead}</p>
        <p>{t("counts", { period: order.period })}</p>
        <p className="text-muted">{t("otherwise")}</p>
      </div>
    );
  }
  const way = pingAddress ? "ping" : "record";
  const text = pingAddress ? resumePingSnippet(pingAddress, order) : resumeRecordSnippet(publicUrl ?? origin, order);
  const values = { id: order.id, code: (words: ReactNode) => <Mono>{words}</Mono> };
  return (
    <ol className="list-decimal space-y-3 pl-5 text-sm">
      <li className="space-y-1">
        <p className="font-medium">{lead}</p>
        <p className="text-muted">{t.rich(`${way}.own`, values)}</p>
      </li>
      <li className="space-y-2">
        <p className="font-medium">{t(`${way}.lead`)}</p>
        <CodeBlock label={t(`${way}.label`)} text={text} />
        <p className="text-muted">{t.rich(`${way}.failed`, values)}</p>
      </li>
    </ol>
  );
}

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
