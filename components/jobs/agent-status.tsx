import { Hand, Radio, RadioOff, SquareTerminal, Webhook, Workflow } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/time";
import type { JobView } from "@/lib/protocol/jobs";

const ICONS = {
  manual: SquareTerminal,
  online: Radio,
  offline: RadioOff,
  neverSeen: RadioOff,
  noRunner: RadioOff,
  webhook: Webhook,
  unsigned: Webhook,
  by_hand: Hand,
  hermes: Radio,
  hermesAway: RadioOff,
  n8n: Workflow,
};

function wayOf({ resumeWay: via, agent, webhookSecretSet }: JobView, hasRunner: boolean): keyof typeof ICONS {
  if (via === "manual" && !hasRunner) return "by_hand";
  if (via === "manual" || via === "by_hand" || via === "n8n") return via;
  if (via === "hermes") return agent?.online ? via : "hermesAway";
  if (via === "webhook") return webhookSecretSet ? via : "unsigned";
  if (!agent) return hasRunner ? "neverSeen" : "noRunner";
  return agent.online ? "online" : "offline";
}

/** How a resume would be carried out, and whether anything is there to do it. */
export function AgentStatus({ job, hasRunner }: { job: JobView; hasRunner: boolean }): ReactNode {
  const t = useTranslations("resume.way");
  const { agent } = job;
  const way = wayOf(job, hasRunner);
  const away = ["neverSeen", "noRunner", "offline", "unsigned", "hermesAway"].includes(way);
  const Icon = ICONS[way];
  return (
    <span className={`inline-flex gap-1.5 text-sm ${away ? "tone-amber font-medium text-tone" : "text-muted"}`}>
      <Icon className="mt-0.5" />
      <span className="min-w-0">
        {t.rich(way, { agent: agent?.name ?? "", ago: () => agent && <Ago at={agent.seenAt} /> })}
      </span>
    </span>
  );
}
