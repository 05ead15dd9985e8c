import { Radio, RadioOff, SquareTerminal, Webhook } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Ago } from "@/components/time/time";
import type { JobView } from "@/lib/jobs/views";

const ICONS = {
  manual: SquareTerminal,
  online: Radio,
  offline: RadioOff,
  neverSeen: RadioOff,
  webhook: Webhook,
  unsigned: Webhook,
};

function wayOf({ resume: { via }, agent, webhookSecretSet }: JobView): keyof typeof ICONS {
  if (via === "manual") return via;
  if (via === "webhook") return webhookSecretSet ? via : "unsigned";
  return !agent ? "neverSeen" : agent.online ? "online" : "offline";
}

/** How a resume would be carried out, and whether anything is there to do it. */
export function AgentStatus({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("resume.way");
  const { agent } = job;
  const way = wayOf(job);
  const away = way === "neverSeen" || way === "offline" || way === "unsigned";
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
