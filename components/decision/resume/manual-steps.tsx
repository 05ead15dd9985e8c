import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { isByHand } from "@/components/decision/resume-ways";
import { resumePingSnippet, resumeRecordSnippet, shellWord } from "@/components/jobs/snippets";
import type { HostFacts } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useConnectors, useConnectorWords } from "@/components/shell/connectors";
import { CodeBlock } from "@/components/ui/code-block";
import { ShortList } from "@/components/ui/disclosure";
import { Mono } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { useBrowserValue } from "@/components/ui/use-browser-value";
import type { JobView } from "@/lib/protocol/jobs";
import type { Decline, OrderView } from "@/lib/protocol/orders";
import { extentOf } from "@/lib/protocol/resume-words";
import { inWorkingOrder, isLine } from "@/lib/rules/decision/stage-graph";
import { names } from "@/lib/rules/decision/stages";
import { NEEDS_MANUAL } from "./order-end";

export interface OrderHost extends Pick<HostFacts, "hasRunner" | "pingAddress" | "publicUrl"> {
  job: JobView;
}

interface Props {
  order: OrderView;
  host: OrderHost;
  /** Of the order before this one. */
  lastDecline?: Decline | null;
}

/** A person has to run exactly these stages, so none is left out of the list. */
function WhatToStart({ order }: { order: OrderView }): ReactNode {
  const t = useTranslations();
  const stageName = useStageName();
  const { stages, run, fromStage, period } = order;
  if (isLine(stages) && !extentOf(order).run)
    return <p className="font-medium">{t("resume.byHand.lead", { stage: stageName(fromStage), period })}</p>;
  return (
    <>
      <p className="font-medium">{t("graph.resume.byHand", { period })}</p>
      <ShortList
        items={names(inWorkingOrder(stages)).filter((name) => run.includes(name))}
        shown={10}
        className="list-disc pl-5"
      >
        {(name) => <li key={name}>{stageName(name)}</li>}
      </ShortList>
    </>
  );
}

/** For a job that no runner starts: what to run, and how to report it so that it counts as this resume. */
function ByHandSteps({ order, host: { job, pingAddress, publicUrl } }: Props): ReactNode {
  const t = useTranslations("resume.byHand");
  const origin = useBrowserValue(() => location.origin, "");

  // Its source reports the run, so a record from the person would be a second one.
  if (job.source) {
    return (
      <div className="space-y-2 text-sm">
        <WhatToStart order={order} />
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
        <WhatToStart order={order} />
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
function CommandSteps({ order, lastDecline }: Props): ReactNode {
  const t = useTranslations("resume.manual");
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

/** Why an order will not start until a person does something. Null where it starts by itself. */
export function useHelpNeeded(): (order: OrderView, host: OrderHost) => "by_hand" | "command" | "agent_away" | null {
  const connectorOf = useConnectors();
  return ({ status, via }, { job, hasRunner }) => {
    const away = !job.agent?.online;
    if (connectorOf(via)?.resume?.agentAway) return away ? "agent_away" : null;
    if (status !== "issued") return null;
    if (isByHand(via, hasRunner)) return "by_hand";
    if (via === "manual") return "command";
    return via === "agent" && away ? "agent_away" : null;
  };
}

/** What a person has to do to get an order started, if anything. */
export function ManualSteps(props: Props): ReactNode {
  const help = useHelpNeeded()(props.order, props.host);
  const ofSource = useConnectorWords()(useConnectors()(props.order.via)?.resume?.agentAway?.order);
  if (!help) return null;
  if (ofSource) return <Notice tone="tone-amber">{ofSource}</Notice>;
  return help === "by_hand" ? <ByHandSteps {...props} /> : <CommandSteps {...props} />;
}
