import { Hand, Radio, RadioOff, SquareTerminal, Webhook, Workflow, type LucideIcon } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useConnectors } from "@/components/shell/connectors";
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
};

function wayOf({ resumeWay: via, agent, webhookSecretSet }: JobView, hasRunner: boolean): keyof typeof ICONS {
  if (via === "manual" && hasRunner) return "manual";
  if (via === "manual" || via === "by_hand") return "by_hand";
  if (via === "webhook") return webhookSecretSet ? "webhook" : "unsigned";
  if (!agent) return hasRunner ? "neverSeen" : "noRunner";
  return agent.online ? "online" : "offline";
}

function Line({ Icon, away, children }: { Icon: LucideIcon; away: boolean; children: ReactNode }): ReactNode {
  return (
    <span className={`inline-flex gap-1.5 text-sm ${away ? "tone-amber font-medium text-tone" : "text-muted"}`}>
      <Icon className="mt-0.5" />
      <span className="min-w-0">{children}</span>
    </span>
  );
}

/** How a resume would be carried out, and whether anything is there to do it. */
export function AgentStatus({ job, hasRunner }: { job: JobView; hasRunner: boolean }): ReactNode {
  const t = useTranslations("resume.way");
  const locale = useLocale();
  const bySource = useConnectors()(job.resumeWay)?.resume;
  const { agent } = job;
  const name = agent?.name ?? "";
  if (bySource) {
    const away = agent?.online ? undefined : bySource.agentAway;
    return (
      <Line Icon={away ? RadioOff : bySource.agentAway ? Radio : Workflow} away={!!away}>
        {(away ?? bySource).how[locale].split("{agent}").join(name)}
      </Line>
    );
  }
  const way = wayOf(job, hasRunner);
  return (
    <Line Icon={ICONS[way]} away={["neverSeen", "noRunner", "offline", "unsigned"].includes(way)}>
      {t.rich(way, { agent: name, ago: () => agent && <Ago at={agent.seenAt} /> })}
    </Line>
  );
}
