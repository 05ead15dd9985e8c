import { Radio, RadioOff, SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Ago } from "@/components/time/time";
import type { JobView } from "@/lib/jobs/views";

/** How a resume would be carried out, and whether anything is there to do it. */
export function AgentStatus({ job: { resume, agent } }: { job: JobView }): ReactNode {
  const t = useTranslations("resume.way");
  const way = resume.via === "manual" ? "manual" : !agent ? "neverSeen" : agent.online ? "online" : "offline";
  const away = way === "neverSeen" || way === "offline";
  const Icon = way === "manual" ? SquareTerminal : away ? RadioOff : Radio;
  return (
    <span className={`inline-flex gap-1.5 text-sm ${away ? "tone-amber font-medium text-tone" : "text-muted"}`}>
      <Icon className="mt-0.5" />
      <span className="min-w-0">
        {t.rich(way, { agent: agent?.name ?? "", ago: () => agent && <Ago at={agent.seenAt} /> })}
      </span>
    </span>
  );
}
