import { Layers, Siren } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { EffectBadge } from "@/components/periods/effect-badge";
import { StageStrip } from "@/components/periods/stage-strip";
import { StateBadge } from "@/components/periods/state-badge";
import { stopsPath } from "@/components/periods/stops-path";
import { TakeButton } from "@/components/periods/take-button";
import { UnwatchedBadge } from "@/components/periods/unwatched-badge";
import { useStageName } from "@/components/periods/use-stage-name";
import { useHasRole } from "@/components/shell/reader";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { RowLink } from "@/components/ui/row-link";
import { decisionPath } from "@/lib/protocol/links";
import type { TriageRow } from "@/lib/protocol/periods";
import { stopStage } from "@/lib/rules/decision/stop-stage";

export function JobCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations("triage");
  return (
    <>
      <RowLink href={decisionPath(stop.job, stop.period)}>
        <span className="mr-1 text-base">{stop.job}</span>
        <span className="sr-only"> {stop.period}</span>
      </RowLink>{" "}
      {stop.urgent && (
        <Badge tone="tone-red" icon={Siren}>
          {t("urgent")}
        </Badge>
      )}
      <div className="flex flex-wrap items-center gap-x-2 text-muted">
        <span className="wrap-anywhere">{stop.period}</span>
        {stop.folded > 0 && (
          <Link href={stopsPath(stop.job)} className="link relative inline-flex min-h-6 items-center gap-1">
            <Layers className="size-3.5" />
            {t("folded", { count: stop.folded })}
          </Link>
        )}
      </div>
    </>
  );
}

export function StateCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations("states.reason");
  const safe = useTranslations("job.safe");
  return (
    <>
      <StateBadge verdict={stop} jobConfirmed={stop.jobConfirmed} /> {stop.unwatched && <UnwatchedBadge />}
      <div
        className="mt-0.5 line-clamp-2 wrap-anywhere text-muted lg:line-clamp-1"
        title={stop.stopReason ?? undefined}
      >
        <span className="text-ink">{stop.reason === "failed" ? safe("title") : t(stop.reason)}</span>
        {stop.stopReason && ` · ${stop.stopReason}`}
      </div>
    </>
  );
}

export function StagesCell({ stop }: { stop: TriageRow }): ReactNode {
  const stageName = useStageName();
  const stage = stopStage(stop.stages);
  return (
    <>
      <StageStrip stages={stop.stages} />
      {stage && stop.state !== "not_started" && (
        <div className="w-24 truncate text-xs text-muted max-lg:hidden">{stageName(stage.name)}</div>
      )}
    </>
  );
}

function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-xs text-muted max-lg:hidden">{children}</span>;
}

export function ExternalCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations("triage");
  return stop.external ? <EffectBadge state={stop.external} /> : <Absent>{t("noEffect")}</Absent>;
}

export function OwnerCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations();
  const canTake = useHasRole("responder");
  const { job, period, owner, taken } = stop;
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      {owner && <div className="max-w-36 truncate">{owner}</div>}
      {!owner && !canTake && <Absent>{t("triage.noOwner")}</Absent>}
      {!taken && canTake && (
        <TakeButton
          job={job}
          period={period}
          size="small"
          className="relative"
          aria-label={`${t("alerts.take")}: ${job} ${period}`}
        />
      )}
    </div>
  );
}
