import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { resumePingSnippet, resumeRecordSnippet } from "@/components/jobs/snippets";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { CodeBlock } from "@/components/ui/code-block";
import { Mono } from "@/components/ui/facts";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import type { OrderView } from "@/lib/protocol/orders";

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
