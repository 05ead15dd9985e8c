import { clsx } from "clsx";
import { Forward, UserRound, UserRoundX } from "lucide-react";
import { useTranslations, useFormatter } from "next-intl";
import { memo, useMemo, type ReactNode } from "react";
import { useGroupWord } from "@/components/periods/use-group-word";
import { useDuration } from "@/components/ui/time";
import { TILE_KINDS, batchLines, type Wall, type WallStop } from "@/lib/protocol/wall";
import { STOPPED_STATES, isStopped, type State } from "@/lib/rules/decision/types";
import { WallItemCounts } from "./item-counts";
import { JobName } from "./job-name";
import { nameParts } from "./name-parts";
import { TILE_LOOKS, useTileWord, JobBars, TileGrid } from "./tiles";

function StopRow({ stop, parts, at }: { stop: WallStop; parts: string[]; at: string }): ReactNode {
  const { period, state, look: ownLook, since, owner, handedOff, otherTeam, stops, waitingJobs, items, atWork } = stop;
  const t = useTranslations();
  const [word, duration] = [useTileWord(), useDuration()];
  const look = ownLook ?? state;
  const { tone, icon: Icon } = TILE_LOOKS[look];
  const minutes = Math.floor((Date.parse(at) - Date.parse(since)) / 60_000);
  // An upright screen has no room for it beside the name.
  const waiting = !!waitingJobs && t("wall.waitingJobs", { count: waitingJobs });
  return (
    <li
      data-stop={state}
      style={{ flexBasis: `${4.4 + 1.5 * batchLines(stop)}em` }}
      className={clsx(
        "grid min-h-0 shrink grid-cols-[auto_1fr_auto] content-center items-center gap-x-[0.6em] rounded-[0.4em] border-l-[0.35em] border-tone bg-tone-soft px-[0.6em]",
        tone,
      )}
    >
      <Icon className="row-span-2 text-[1.8em] text-tone" />
      <p className="flex min-w-0 items-baseline gap-[0.4em] text-[1.4em] font-semibold whitespace-nowrap">
        <JobName parts={parts} />
        {waiting && <span className="text-[0.7em] portrait:hidden">{waiting}</span>}
      </p>
      <p className="text-right text-[1.4em] font-semibold">
        {minutes < 1 ? t("common.duration.justNow") : duration(minutes * 60)}
      </p>
      <p className="flex min-w-0 gap-[0.6em] whitespace-nowrap">
        <span className="truncate">
          <span className="mr-[0.6em] font-semibold text-tone">{word(look)}</span>
          <span className="text-muted portrait:hidden">{period}</span>
        </span>
        {waiting && <span className="font-semibold landscape:hidden">{waiting}</span>}
        {otherTeam && <span className="font-semibold">{t("wall.otherTeam")}</span>}
        {stops > 1 && <span className="font-semibold">{t("wall.moreStops", { count: stops - 1 })}</span>}
      </p>
      <p
        className={clsx(
          "flex max-w-[13em] portrait:max-w-[10em] items-center gap-[0.25em] justify-self-end",
          !owner && "font-semibold text-tone",
        )}
      >
        {handedOff ? <Forward /> : owner ? <UserRound /> : <UserRoundX />}
        <span className="truncate">
          {handedOff ? t("wall.handedOff", { name: handedOff.to }) : (owner ?? t("wall.nobody"))}
        </span>
      </p>
      {items && <WallItemCounts items={items} className="col-span-2 col-start-2 font-semibold" />}
      {atWork && (
        <div data-at-work className="col-span-2 col-start-2 flex min-w-0 gap-[0.6em]">
          <span className="truncate">{t("states.batch.atWork", { period: atWork.period })}</span>
          <WallItemCounts items={atWork.items} className="shrink-0 grow font-semibold" />
        </div>
      )}
    </li>
  );
}

function StopList({
  wall: { stops, stoppedJobs, at },
  names,
}: {
  wall: Wall;
  names: Map<string, string[]>;
}): ReactNode {
  const t = useTranslations("wall");
  return (
    <section aria-label={t("stops")} className="flex min-w-0 flex-col gap-[0.3em] landscape:flex-1">
      <ol className="flex min-h-0 flex-col gap-[0.3em]">
        {stops.map((stop) => (
          <StopRow key={stop.job} stop={stop} parts={names.get(stop.job) ?? []} at={at} />
        ))}
      </ol>
      {stoppedJobs > stops.length && (
        <p className="text-[1.1em] font-semibold">{t("moreJobs", { count: stoppedJobs - stops.length })}</p>
      )}
    </section>
  );
}

/** An outage can leave millions, whose digits would not fit. */
const MOST_IN_FULL = 99_999;

function Counts({ counts, anyFailed }: Pick<Wall, "counts"> & { anyFailed: boolean }): ReactNode {
  const t = useTranslations();
  const [groupWord, format] = [useGroupWord(), useFormatter()];
  return (
    <ul aria-label={t("wall.counts")} className="grid shrink-0 grid-cols-4 gap-[0.5em] portrait:grid-cols-2">
      {STOPPED_STATES.map((state) => {
        const { tone, icon: Icon } = TILE_LOOKS[state];
        return (
          <li
            key={state}
            data-count={state}
            className={clsx(
              "rounded-[0.5em] px-[0.8em] py-[0.45em]",
              counts[state] > 0 ? `${tone} bg-tone text-surface` : "bg-surface text-muted ring ring-line",
            )}
          >
            <p className="flex items-center justify-between text-[3em] leading-none font-bold">
              {format.number(counts[state], counts[state] > MOST_IN_FULL ? { notation: "compact" } : undefined)}
              <Icon className="text-[0.6em]" />
            </p>
            <p className="mt-[0.1em] font-semibold [&:lang(ja)]:text-[0.9em] portrait:text-[0.9em]">
              {groupWord(state, anyFailed)}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

/** The key to the tiles, and how many jobs there are of each kind. The stops have theirs above. */
function Legend({ jobs, total }: { jobs: Wall["jobs"]; total: number }): ReactNode {
  const t = useTranslations("wall");
  const [word, format] = [useTileWord(), useFormatter()];
  return (
    <ul className="flex shrink-0 flex-wrap gap-x-[1.2em] gap-y-[0.1em] text-[0.9em]">
      <li className="font-semibold">{t("jobs", { count: total })}</li>
      {TILE_KINDS.filter((kind) => jobs[kind] && !isStopped(kind as State)).map((kind) => {
        const { tone, icon: Icon } = TILE_LOOKS[kind];
        return (
          <li key={kind} className={`flex items-center gap-[0.3em] text-tone ${tone}`}>
            <Icon />
            {word(kind)} <b>{format.number(jobs[kind] ?? 0)}</b>
          </li>
        );
      })}
    </ul>
  );
}

export const Board = memo(function Board({ wall }: { wall: Wall }): ReactNode {
  const t = useTranslations("wall");
  const { counts, stops, jobs, tiles, progress } = wall;
  const total = Object.values(jobs).reduce((sum, count) => sum + count, 0);
  // As text, because each reading of the wall brings a new list.
  const shown = [...stops.map(({ job }) => job), ...(tiles ?? []).map(([job]) => job)].join("\n");
  const names = useMemo(() => nameParts(shown.split("\n")), [shown]);
  if (total === 0)
    return (
      <p className="m-auto max-w-[30em] text-center text-[1.6em] text-muted">{t(wall.tag ? "noSuchTag" : "noJobs")}</p>
    );
  return (
    <>
      <Counts
        counts={counts}
        anyFailed={stops.some(({ look }) => look === "failed") || !!tiles?.some(([, kind]) => kind === "failed")}
      />
      <div className="flex min-h-0 flex-1 gap-[0.7em] portrait:flex-col">
        {stops.length > 0 && <StopList wall={wall} names={names} />}
        {tiles ? (
          tiles.length > 0 && <TileGrid tiles={tiles} progress={progress} names={names} beside={stops.length > 0} />
        ) : (
          <JobBars jobs={jobs} total={total} />
        )}
      </div>
      <Legend jobs={jobs} total={total} />
    </>
  );
});
