import { useFormatter, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TILE_KINDS, type Wall } from "@/lib/protocol/wall";
import { TILE_LOOKS, useTileWord } from "./tile-look";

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
