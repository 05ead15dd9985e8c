import { Forward, Layers, Siren, ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { EFFECT_LOOKS, EffectBadge, StateBadge } from "@/components/periods/badges";
import { PeriodItems } from "@/components/periods/period-items";
import { BackfillMissedLink, RecoverChainLink } from "@/components/periods/plan-links";
import { SpanLine } from "@/components/periods/span";
import { partsOf } from "@/components/periods/stage-graph/boxes";
import { otherStopStages } from "@/components/periods/stage-graph/looks";
import { StageStrip } from "@/components/periods/stage-graph/stage-strip";
import { useStageName } from "@/components/periods/stages";
import { lookOf } from "@/components/periods/state-look";
import { TakeButton } from "@/components/periods/take-button";
import { UnwatchedBadge } from "@/components/periods/unwatched";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { withQuery } from "@/components/ui/call-api";
import { Link } from "@/components/ui/link";
import { useTranslator } from "@/components/ui/preferences-context";
import { SharedIcons } from "@/components/ui/shared-icons";
import { RowLink, useRowKeys } from "@/components/ui/table";
import { Ago, JobZone } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { keyText } from "@/lib/base/collections";
import { holdsWords } from "@/lib/features/shifts/shift-text";
import { batchesOf } from "@/lib/protocol/batches";
import { decisionPath } from "@/lib/protocol/links";
import type { TriageRow } from "@/lib/protocol/periods";
import { wordBreach } from "@/lib/protocol/word-measures";
import { stopStage } from "@/lib/rules/decision/stage-marks";
import type { Reason } from "@/lib/rules/decision/types";
import type { TriageFilterControl } from "./filter-controls";
import { ReturnedBadge } from "./returned-badge";
import { SORTS } from "./triage-filter";

function JobCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslator();
  const tag = useSearchParams().get("tag");
  return (
    <>
      <RowLink href={decisionPath(stop.job, stop.period)}>
        <span className="mr-1 text-base">{stop.job}</span>
        <span className="sr-only">{` ${stop.period}`}</span>
      </RowLink>{" "}
      {stop.urgent && (
        <>
          <Badge tone="tone-red" icon={Siren}>
            {t("triage.urgent")}
          </Badge>{" "}
        </>
      )}
      {stop.returned && <ReturnedBadge />}
      <div className="flex flex-wrap items-center gap-x-2 text-muted">
        <span className="wrap-anywhere">{stop.period}</span>
        {stop.span && (
          <div className="w-full">
            <SpanLine span={stop.span} />
          </div>
        )}
        {stop.folded > 0 && (
          <Link
            href={withQuery("/", { job: stop.job, tag })}
            className="link relative inline-flex min-h-6 items-center gap-1"
          >
            <Layers className="size-3.5" />
            {t("triage.folded", { count: stop.folded })}
          </Link>
        )}
      </div>
    </>
  );
}

/** What hangs on this stop, and the one plan that settles it all. */
function Recovery({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslator();
  const { job, reason, waitingJobs, holding, missed } = stop;
  const hasChain = waitingJobs.length > 0;
  const look = { size: "small", className: "relative" } as const;
  // A backfill takes the waiting jobs along, so it is all that a missed start needs.
  const offerChain = hasChain && !(missed && reason === "no_start") && reason !== "upstream_stopped";
  return (
    <div className="mt-1.5 flex flex-wrap items-center gap-x-3 gap-y-1.5">
      {hasChain && (
        <span className="font-medium" title={waitingJobs.join(t("common.listSeparator"))}>
          {t("chains.waitingJobs", { count: waitingJobs.length })}
        </span>
      )}
      {offerChain && <RecoverChainLink job={job} period={holding.from} to={holding.to} {...look} />}
      {missed && <BackfillMissedLink job={job} missed={missed} downstream={hasChain} {...look} />}
    </div>
  );
}

function StateCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslator();
  const say = useStatement();
  const { reason, atWork } = stop;
  const said =
    stop.breaches?.map((breach) => wordBreach(t, breach)).join(" ") ||
    (stop.stopReason !== null && say(stop.stopStatement ?? stop.stopReason));
  // The badge has said these reasons already.
  const instead: Partial<Record<Reason, string>> = {
    failed: t("job.safe.title"),
    stale_input: t("chains.triage.stale"),
    out_of_range: t("triage.outOfRange"),
  };
  return (
    <>
      <StateBadge verdict={stop} jobConfirmed={stop.jobConfirmed} /> {stop.unwatched && <UnwatchedBadge />}
      <div className="mt-0.5 wrap-anywhere text-muted">
        <span className="text-ink">{instead[reason] ?? t(`states.reason.${reason}`)}</span>
        {said && ` · ${said}`}
      </div>
      {stop.items.length > 0 && <PeriodItems row={stop} className="mt-0.5 font-medium" />}
      {atWork && (
        <div data-at-work className="mt-1 flex flex-wrap items-center gap-x-2 text-xs">
          <Link
            href={decisionPath(atWork.job, atWork.period)}
            className="link relative inline-flex min-h-6 items-center wrap-anywhere"
          >
            {t("states.batch.atWork", { period: atWork.period })}
          </Link>
          <PeriodItems row={atWork} />
        </div>
      )}
      {stop.holds && <p className="mt-0.5 font-medium wrap-anywhere">{holdsWords(t, stop.holds)}</p>}
      {(stop.waitingJobs.length > 0 || stop.missed) && <Recovery stop={stop} />}
    </>
  );
}

function StagesCell({ stop }: { stop: TriageRow }): ReactNode {
  const stageName = useStageName();
  const stage = stopStage(stop.stages);
  const others = otherStopStages(stop.stages, stage).length;
  return (
    <>
      <StageStrip stages={stop.stages} />
      {stage && stop.stages.length > 1 && stop.state !== "not_started" && (
        <div className="flex w-24 gap-1 text-xs text-muted">
          <span className="truncate" title={stageName(stage.name)}>
            {stageName(partsOf(stage.name).own)}
          </span>
          {others > 0 && `+${others}`}
        </div>
      )}
    </>
  );
}

function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-xs text-muted max-lg:hidden">{children}</span>;
}

function ExternalCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslator();
  if (stop.external) {
    return (
      <>
        <span className="mr-1.5 text-xs text-muted lg:hidden">{t("triage.column.external")}</span>
        <EffectBadge state={stop.external} />
      </>
    );
  }
  return (
    <Absent>{t(batchesOf(stop).some(({ kind }) => kind === "external") ? "triage.byItem" : "triage.noEffect")}</Absent>
  );
}

function OwnerCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslator();
  const canTake = useHasRole("responder");
  const { job, period, owner, taken, handedOff } = stop;
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      {handedOff && (
        <div className="min-w-0 whitespace-normal">
          <Badge tone="tone-blue" icon={Forward}>
            {t("triage.handedOff.badge")}
          </Badge>
          <div className="text-xs wrap-anywhere lg:w-36">
            {t(handedOff.accepted ? "triage.handedOff.accepted" : "triage.handedOff.waiting", { name: handedOff.to })}
          </div>
        </div>
      )}
      {owner && owner !== handedOff?.to && <div className="max-w-36 truncate">{owner}</div>}
      {!owner && !handedOff && !canTake && <Absent>{t("triage.noOwner")}</Absent>}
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

const AgeCell = ({ stop }: { stop: TriageRow }): ReactNode => <Ago at={stop.since} />;

// In a narrow window the first two cells take a line each, and the rest share one.
const COLUMNS = [
  { id: "job", Cell: JobCell, layout: "w-full lg:w-[26%]" },
  { id: "state", Cell: StateCell, layout: "w-full lg:w-[38%]" },
  { id: "stages", Cell: StagesCell, layout: undefined },
  { id: "external", Cell: ExternalCell, layout: "lg:whitespace-nowrap" },
  { id: "age", Cell: AgeCell, layout: "max-lg:order-last max-lg:ml-auto max-lg:text-muted" },
  { id: "owner", Cell: OwnerCell, layout: "max-lg:text-muted lg:whitespace-nowrap" },
] as const;

type ColumnId = (typeof COLUMNS)[number]["id"];

function ColumnHeader({ id, filter }: { id: ColumnId; filter: TriageFilterControl }): ReactNode {
  const t = useTranslator();
  const sort = SORTS.find((candidate) => candidate === id);
  if (!sort) return <th scope="col">{t(`triage.column.${id}`)}</th>;
  const direction = filter.sort !== sort ? undefined : filter.desc ? "descending" : "ascending";
  const Icon = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  const next = direction === "descending" ? { sort: null, desc: null } : { sort, desc: direction === "ascending" };
  return (
    <th scope="col" aria-sort={direction}>
      <button
        type="button"
        className="flex min-h-6 items-center gap-1 hover:text-ink"
        onClick={() => filter.change(next)}
      >
        {t(`triage.column.${id}`)}
        <Icon className="size-3" />
      </button>
    </th>
  );
}

export function TriageTable({ rows, filter }: { rows: TriageRow[]; filter: TriageFilterControl }): ReactNode {
  const t = useTranslator();
  useRowKeys();
  const icons = rows.flatMap((stop) => [
    lookOf(stop, stop.jobConfirmed).icon,
    ...(stop.external ? [EFFECT_LOOKS[stop.external].icon] : []),
  ]);
  return (
    <SharedIcons icons={icons}>
      <table aria-label={t("triage.openStops")} className="data-table stacked">
        <thead>
          <tr>
            {COLUMNS.map(({ id }) => (
              <ColumnHeader key={id} id={id} filter={filter} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((stop) => (
            <tr key={keyText(stop)}>
              <JobZone value={stop.timeZone}>
                {COLUMNS.map(({ id, Cell, layout }) => (
                  <td key={id} className={layout}>
                    <Cell stop={stop} />
                  </td>
                ))}
              </JobZone>
            </tr>
          ))}
        </tbody>
      </table>
    </SharedIcons>
  );
}
