import { clsx } from "clsx";
import { Minus } from "lucide-react";
import { useTranslations, useFormatter } from "next-intl";
import { memo, type CSSProperties, type ReactNode } from "react";
import { OWN_NAME_LOOKS, STATE_LOOKS, lookOf, useLookWord, type Look } from "@/components/periods/state-look";
import { TILE_KINDS, type TileLook, type Tile, type Wall, type WallItems } from "@/lib/protocol/wall";
import { isStopped, type State } from "@/lib/rules/decision/types";
import { WallItemCounts } from "./item-counts";
import { JobName } from "./job-name";

export const TILE_LOOKS: Record<TileLook, Omit<Look, "word">> = {
  ...STATE_LOOKS,
  ...OWN_NAME_LOOKS,
  waiting: lookOf({ state: "not_started", reason: "upstream_stopped" }, true),
  reported: lookOf({ state: "ok", reason: "reported" }, true),
  unconfirmed: lookOf({ state: "ok", reason: "reported" }, false),
  no_runs: { tone: "tone-gray", icon: Minus, hollow: true },
};

export function useTileWord(): (kind: TileLook) => string {
  const t = useTranslations("states");
  const lookWord = useLookWord();
  return (kind) => (kind === "no_runs" ? t("noRunsYet") : lookWord(kind));
}

/** Width over height: of the room for the tiles, and of a tile that carries a name. */
const SHAPES = { beside: 1.4, alone: 2.8, named: 6 };
const MOST_NAMED = { beside: 60, alone: 120 };
const LONGEST_IN_LARGE_TYPE = 15;

const JobTile = memo(function JobTile({
  job,
  kind,
  parts,
  items,
}: {
  job: string;
  kind: TileLook;
  /** Set where there is room for its name. */
  parts?: string[];
  items?: WallItems;
}): ReactNode {
  const word = useTileWord()(kind);
  const { tone, icon: Icon, hollow } = TILE_LOOKS[kind];
  const stopped = kind in OWN_NAME_LOOKS || isStopped(kind as State);
  const fill = stopped ? "bg-tone text-surface" : hollow ? "border-[0.06em] border-dashed border-tone" : "bg-tone/25";
  return (
    <li data-tile={kind} title={`${job}: ${word}`} className={clsx("@container-[size] rounded-[0.2em]", tone, fill)}>
      <div
        className={clsx(
          "flex h-full items-center gap-[0.3em]",
          parts ? "px-[0.4em] font-medium" : "justify-center text-[65cqmin]",
          parts &&
            (job.length > LONGEST_IN_LARGE_TYPE ? "text-[min(1.3em,60cqh,7.5cqw)]" : "text-[min(1.3em,60cqh,10cqw)]"),
        )}
      >
        <Icon className={clsx(!stopped && "text-tone")} />
        {parts && items ? (
          <div className="min-w-0 flex-1 text-[min(1em,42cqh)] leading-tight portrait:flex portrait:gap-[0.6em] portrait:text-[1em]">
            <JobName parts={parts} />
            <WallItemCounts items={items} className="flex-1 text-[0.8em]" />
          </div>
        ) : parts ? (
          <JobName parts={parts} />
        ) : (
          <span className="sr-only">{job}</span>
        )}
        <span className="sr-only">{word}</span>
      </div>
    </li>
  );
});

/** Always fills its room and no more: the more tiles, the smaller each, until only the icon is left. */
export function TileGrid({
  tiles,
  progress,
  beside,
  names,
}: Pick<Wall, "progress"> & { tiles: Tile[]; beside: boolean; names: Map<string, string[]> }): ReactNode {
  const t = useTranslations("wall");
  const itemsByJob = new Map(progress);
  const room = beside ? "beside" : "alone";
  const named = tiles.length <= MOST_NAMED[room];
  const columnsIn = (shape: number): number =>
    Math.max(1, Math.round(Math.sqrt((tiles.length * shape) / (named ? SHAPES.named : 1))));
  return (
    <ul
      aria-label={t("otherJobs")}
      style={{ "--wide": columnsIn(SHAPES[room]), "--tall": columnsIn(0.8) } as CSSProperties}
      className={clsx(
        "grid min-w-0 flex-1 auto-rows-[minmax(0,4.4em)] grid-cols-[repeat(var(--wide),1fr)] content-start portrait:grid-cols-[repeat(var(--tall),1fr)]",
        named ? "gap-[0.25em] portrait:auto-rows-[1.8em]" : "gap-[0.12em] portrait:auto-rows-[1.2em]",
      )}
    >
      {tiles.map(([job, kind]) => (
        <JobTile
          key={job}
          job={job}
          kind={kind}
          parts={named ? names.get(job) : undefined}
          items={itemsByJob.get(job)}
        />
      ))}
    </ul>
  );
}

/** In place of tiles, where there are too many jobs for a tile to be seen. */
export function JobBars({ jobs, total }: { jobs: Wall["jobs"]; total: number }): ReactNode {
  const t = useTranslations("wall");
  const [word, format] = [useTileWord(), useFormatter()];
  return (
    <ul
      aria-label={t("jobs", { count: total })}
      className="flex min-w-0 flex-1 flex-col gap-[0.2em] landscape:pl-[0.8em]"
    >
      {TILE_KINDS.filter((kind) => jobs[kind]).map((kind) => {
        const { tone, icon: Icon } = TILE_LOOKS[kind];
        const count = jobs[kind] ?? 0;
        return (
          <li
            key={kind}
            className={`grid min-h-0 basis-[2.6em] grid-cols-[auto_12.5em_3.6em_1fr] items-center gap-x-[0.5em] text-[1.1em] ${tone}`}
          >
            <Icon className="text-tone" />
            <span className="truncate">{word(kind)}</span>
            <b className="text-right">{format.number(count)}</b>
            <span
              className="h-3/5 min-w-[0.15em] rounded-[0.15em] bg-tone"
              style={{ width: `${(count / total) * 100}%` }}
            />
          </li>
        );
      })}
    </ul>
  );
}
