import { createColumnHelper, tableFeatures, useTable } from "@tanstack/react-table";
import { Forward, Layers, Siren, ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useTranslations } from "next-intl";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { EffectBadge, StateBadge } from "@/components/periods/badges";
import { PeriodItems } from "@/components/periods/period-items";
import { BackfillMissedLink, RecoverChainLink } from "@/components/periods/plan-links";
import { StageStrip, useStageName } from "@/components/periods/stages";
import { TakeButton } from "@/components/periods/take-button";
import { UnwatchedBadge } from "@/components/periods/unwatched";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { withQuery } from "@/components/ui/call-api";
import { Link } from "@/components/ui/link";
import { useTranslator } from "@/components/ui/preferences-context";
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
  const t = useTranslations("triage");
  const tag = useSearchParams().get("tag");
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
      )}{" "}
      {stop.returned && <ReturnedBadge />}
      <div className="flex flex-wrap items-center gap-x-2 text-muted">
        <span className="wrap-anywhere">{stop.period}</span>
        {stop.folded > 0 && (
          <Link
            href={withQuery("/", { job: stop.job, tag })}
            className="link relative inline-flex min-h-6 items-center gap-1"
          >
            <Layers className="size-3.5" />
            {t("folded", { count: stop.folded })}
          </Link>
        )}
      </div>
    </>
  );
}

/** What hangs on this stop, and the one plan that settles it all. */
function Recovery({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations("chains");
  const separator = useTranslations("common")("listSeparator");
  const { job, reason, waitingJobs, holding, missed } = stop;
  const hasChain = waitingJobs.length > 0;
  if (!hasChain && !missed) return null;
  const look = { size: "small", className: "relative" } as const;
  // A backfill takes the waiting jobs along, so it is all that a missed start needs.
  const offerChain = hasChain && !(missed && reason === "no_start") && reason !== "upstream_stopped";
  return (
    <div className="mt-1.5 flex flex-wrap items-center gap-x-3 gap-y-1.5">
      {hasChain && (
        <span className="font-medium" title={waitingJobs.join(separator)}>
          {t("waitingJobs", { count: waitingJobs.length })}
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
      <PeriodItems row={stop} className="mt-0.5 font-medium" />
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
      <Recovery stop={stop} />
    </>
  );
}

function StagesCell({ stop }: { stop: TriageRow }): ReactNode {
  const stageName = useStageName();
  const stage = stopStage(stop.stages);
  return (
    <>
      <StageStrip stages={stop.stages} />
      {stage && stop.stages.length > 1 && stop.state !== "not_started" && (
        <div className="w-24 truncate text-xs text-muted">{stageName(stage.name)}</div>
      )}
    </>
  );
}

function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-xs text-muted max-lg:hidden">{children}</span>;
}

function ExternalCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations("triage");
  if (stop.external) {
    return (
      <>
        <span className="mr-1.5 text-xs text-muted lg:hidden">{t("column.external")}</span>
        <EffectBadge state={stop.external} />
      </>
    );
  }
  return <Absent>{t(batchesOf(stop).some(({ kind }) => kind === "external") ? "byItem" : "noEffect")}</Absent>;
}

function OwnerCell({ stop }: { stop: TriageRow }): ReactNode {
  const t = useTranslations();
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

// The server sorts, filters and pages, so the table needs none of those features.
const features = tableFeatures({});
const column = createColumnHelper<typeof features, TriageRow>();
const columns = column.columns([
  column.display({ id: "job", cell: ({ row }) => <JobCell stop={row.original} /> }),
  column.display({ id: "state", cell: ({ row }) => <StateCell stop={row.original} /> }),
  column.display({ id: "stages", cell: ({ row }) => <StagesCell stop={row.original} /> }),
  column.display({ id: "external", cell: ({ row }) => <ExternalCell stop={row.original} /> }),
  column.display({ id: "age", cell: ({ row }) => <Ago at={row.original.since} /> }),
  column.display({ id: "owner", cell: ({ row }) => <OwnerCell stop={row.original} /> }),
]);

// In a narrow window the first two cells take a line each, and the rest share one.
const CELL_LAYOUT = {
  job: "w-full lg:w-[26%]",
  state: "w-full lg:w-[38%]",
  stages: "",
  external: "lg:whitespace-nowrap",
  age: "max-lg:order-last max-lg:ml-auto max-lg:text-muted",
  owner: "max-lg:text-muted lg:whitespace-nowrap",
};

type ColumnId = keyof typeof CELL_LAYOUT;

function ColumnHeader({ id, filter }: { id: ColumnId; filter: TriageFilterControl }): ReactNode {
  const t = useTranslations("triage.column");
  const sort = SORTS.find((candidate) => candidate === id);
  if (!sort) return <th scope="col">{t(id)}</th>;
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
        {t(id)}
        <Icon className="size-3" />
      </button>
    </th>
  );
}

export function TriageTable({ rows, filter }: { rows: TriageRow[]; filter: TriageFilterControl }): ReactNode {
  const t = useTranslations("triage");
  const table = useTable({ features, columns, data: rows, getRowId: keyText });
  useRowKeys();
  return (
    <table aria-label={t("openStops")} className="data-table stacked">
      <thead>
        <tr>
          {table.getAllLeafColumns().map(({ id }) => (
            <ColumnHeader key={id} id={id as ColumnId} filter={filter} />
          ))}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id}>
            <JobZone value={row.original.timeZone}>
              {row.getAllCells().map((cell) => (
                <td key={cell.column.id} className={CELL_LAYOUT[cell.column.id as ColumnId]}>
                  <table.FlexRender cell={cell} />
                </td>
              ))}
            </JobZone>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
