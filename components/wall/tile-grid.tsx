import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { memo, type CSSProperties, type ReactNode } from "react";
import type { Tile, TileLook } from "@/lib/protocol/wall";
import { isStopped, type State } from "@/lib/rules/decision/types";
import { TILE_LOOKS, useTileWord } from "./tile-look";

/** Width over height: of the room for the tiles, and of a tile that carries a name. */
const SHAPES = { beside: 1.4, alone: 2.8, named: 6 };
const MOST_NAMED = { beside: 60, alone: 120 };

const JobTile = memo(function JobTile({
  job,
  kind,
  named,
}: {
  job: string;
  kind: TileLook;
  named: boolean;
}): ReactNode {
  const word = useTileWord()(kind);
  const { tone, icon: Icon, hollow } = TILE_LOOKS[kind];
  const stopped = kind === "failed" || kind === "start_refused" || isStopped(kind as State);
  const fill = stopped ? "bg-tone text-surface" : hollow ? "border-[0.06em] border-dashed border-tone" : "bg-tone/25";
  return (
    <li data-tile={kind} title={`${job}: ${word}`} className={clsx("@container-[size] rounded-[0.2em]", tone, fill)}>
      <div
        className={clsx(
          "flex h-full items-center gap-[0.3em]",
          named ? "px-[0.4em] text-[min(1.3em,60cqh,10cqw)] font-medium" : "justify-center text-[65cqmin]",
        )}
      >
        <Icon className={clsx(!stopped && "text-tone")} />
        <span className={named ? "truncate" : "sr-only"}>{job}</span>
        <span className="sr-only">{word}</span>
      </div>
    </li>
  );
});

/** Always fills its room and no more: the more tiles, the smaller each, until only the icon is left. */
export function TileGrid({ tiles, beside }: { tiles: Tile[]; beside: boolean }): ReactNode {
  const t = useTranslations("wall");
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
        <JobTile key={job} job={job} kind={kind} named={named} />
      ))}
    </ul>
  );
}
