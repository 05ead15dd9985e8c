import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { Time, useDuration } from "@/components/ui/time";
import type { ExecutionView, NodeView, RunEvidence } from "@/lib/connectors/n8n/views";

const STATUSES = ["new", "running", "waiting", "success", "error", "crashed", "canceled", "gone"] as const;
const NOT_ENDED: readonly string[] = STATUSES.slice(0, 3);
/** None is green: n8n's word is not proof. */
const TONES: Record<NodeView["state"], Tone> = {
  finished: "tone-gray",
  failed: "tone-red",
  cut_off: "tone-amber",
  withheld: "tone-amber",
};

export function ExecutionLine({ id, status, startedAt, retryOf }: ExecutionView & Partial<RunEvidence>): ReactNode {
  const t = useTranslations("n8n");
  return (
    <p className="flex flex-wrap items-baseline gap-x-2.5">
      <span className="font-medium">{t("evidence.execution", { id: String(id) })}</span>
      <span>{t(`status.${STATUSES.find((each) => each === status) ?? "unknown"}`)}</span>
      {retryOf && <span className="text-muted">{t("evidence.retryOf", { id: String(retryOf) })}</span>}
      <span className="text-xs text-muted">
        <Time at={startedAt} />
      </span>
    </p>
  );
}

function NodeRow({ node: { name, state, startedAt, milliseconds, times, error } }: { node: NodeView }): ReactNode {
  const t = useTranslations("n8n");
  const duration = useDuration();
  return (
    <li className="space-y-1 px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Badge tone={TONES[state]}>{t(`node.${state}`)}</Badge>
        <span className="min-w-0 grow font-medium">{name}</span>
        <span className="flex flex-wrap gap-x-2.5 text-xs text-muted">
          {times > 1 && <span>{t("evidence.times", { count: times })}</span>}
          {startedAt && <Time at={startedAt} withSeconds />}
          <span>{duration(milliseconds / 1000)}</span>
        </span>
      </div>
      {error && <p className="font-mono text-xs">{error}</p>}
    </li>
  );
}

export function ExecutionNodes({ execution }: { execution: RunEvidence }): ReactNode {
  const t = useTranslations("n8n.evidence");
  const { nodes, status, expired } = execution;
  return (
    <div className="space-y-1.5">
      <ExecutionLine {...execution} />
      {nodes?.length ? (
        <ol className="divide-y divide-line rounded-lg border border-line">
          {nodes.map((node) => (
            <NodeRow key={node.name} node={node} />
          ))}
        </ol>
      ) : (
        <p className="text-muted">{t(expired ? "expired" : NOT_ENDED.includes(status) ? "notEnded" : "noNodes")}</p>
      )}
    </div>
  );
}
