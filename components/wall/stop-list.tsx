import { clsx } from "clsx";
import { UserRound, UserRoundX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDuration } from "@/components/ui/use-duration";
import type { Wall, WallStop } from "@/lib/protocol/wall";
import { TILE_LOOKS, useTileWord } from "./tile-look";

function StopRow({
  stop: { job, period, state, look: ownLook, since, owner, stops },
  at,
}: {
  stop: WallStop;
  at: string;
}): ReactNode {
  const t = useTranslations();
  const [word, duration] = [useTileWord(), useDuration()];
  const look = ownLook ?? state;
  const { tone, icon: Icon } = TILE_LOOKS[look];
  const minutes = Math.floor((Date.parse(at) - Date.parse(since)) / 60_000);
  return (
    <li
      data-stop={state}
      className={`grid min-h-0 shrink basis-[4.4em] grid-cols-[auto_1fr_auto] content-center items-center gap-x-[0.6em] rounded-[0.4em] border-l-[0.35em] border-tone bg-tone-soft px-[0.6em] ${tone}`}
    >
      <Icon className="row-span-2 text-[1.8em] text-tone" />
      <p className="truncate text-[1.4em] font-semibold">{job}</p>
      <p className="text-right text-[1.4em] font-semibold">
        {minutes < 1 ? t("common.duration.justNow") : duration(minutes * 60)}
      </p>
      <p className="flex min-w-0 gap-[0.6em] whitespace-nowrap">
        <span className="truncate">
          <span className="mr-[0.6em] font-semibold text-tone">{word(look)}</span>
          <span className="text-muted portrait:hidden">{period}</span>
        </span>
        {stops > 1 && <span className="font-semibold">{t("wall.moreStops", { count: stops - 1 })}</span>}
      </p>
      <p
        className={clsx(
          "flex max-w-[10em] items-center gap-[0.25em] justify-self-end",
          !owner && "font-semibold text-tone",
        )}
      >
        {owner ? <UserRound /> : <UserRoundX />}
        <span className="truncate">{owner ?? t("wall.nobody")}</span>
      </p>
    </li>
  );
}

export function StopList({ wall: { stops, stoppedJobs, at } }: { wall: Wall }): ReactNode {
  const t = useTranslations("wall");
  return (
    <section aria-label={t("stops")} className="flex min-w-0 flex-col gap-[0.3em] landscape:flex-1">
      <ol className="flex min-h-0 flex-col gap-[0.3em]">
        {stops.map((stop) => (
          <StopRow key={stop.job} stop={stop} at={at} />
        ))}
      </ol>
      {stoppedJobs > stops.length && (
        <p className="text-[1.1em] font-semibold">{t("moreJobs", { count: stoppedJobs - stops.length })}</p>
      )}
    </section>
  );
}
