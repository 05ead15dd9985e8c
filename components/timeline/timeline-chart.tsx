import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { memo, useEffect, useMemo, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { usePreferences } from "@/components/ui/preferences-context";
import { useKeys } from "@/components/ui/shortcuts";
import { formatTime } from "@/lib/base/format-time";
import { shownCounts, shownGroup, type Timeline } from "@/lib/protocol/timeline";
import { percentOf, type Scale } from "./marks";
import { ticksBetween, type Tick } from "./ticks";
import { ROW_COLUMNS, TimelineRow, focusNextRow } from "./timeline-row";
import { useTimelineWords } from "./use-timeline-words";

/** About a screen, which the server draws, so that the page is whole before its script runs. */
const FIRST_ROWS = 20;
/** After an outage a row can have a thousand stops, which the browser draws faster than it would load them. */
const MOST_PERIODS_IN_FIRST_ROW = 100;
/** Above this, a page that shows the timeline reads it again less often. */
export const MANY_PERIODS = 1000;

function useIsPrinting(): boolean {
  const [printing, setPrinting] = useState(false);
  useEffect(() => {
    // The browser lays the paper out as soon as this event has been handled.
    const before = (): void => flushSync(() => setPrinting(true));
    const after = (): void => setPrinting(false);
    addEventListener("beforeprint", before);
    addEventListener("afterprint", after);
    return () => {
      removeEventListener("beforeprint", before);
      removeEventListener("afterprint", after);
    };
  }, []);
  return printing;
}

function Axis({ ticks, scale, zone }: { ticks: Tick[]; scale: Scale; zone: string }): ReactNode {
  const t = useTranslations("timeline");
  const offsets = new Set([scale.from, scale.to].map((at) => formatTime(at, zone).slice(17)));
  return (
    <div className={clsx(ROW_COLUMNS, "top-0 z-20 rounded-t-xl bg-surface text-xs text-muted not-print:sticky")}>
      <p className="pt-1.5">{zone === "UTC" ? t("utc") : t("zone", { zone, offset: [...offsets].join(" → ") })}</p>
      <div aria-hidden className="relative h-7">
        {ticks.map(({ at, label }) => (
          <span
            key={at}
            style={{ left: `${percentOf(scale, at)}%` }}
            className={clsx(
              "absolute top-1.5 -translate-x-1/2 whitespace-nowrap tabular-nums",
              ticks.length > 6 && "max-lg:odd:hidden",
            )}
          >
            {label}
          </span>
        ))}
      </div>
    </div>
  );
}

/** The grid lines, and the times when no server was watching. */
function Backdrop({
  ticks,
  scale,
  unwatched,
}: { ticks: Tick[]; scale: Scale } & Pick<Timeline, "unwatched">): ReactNode {
  const x = (time: number): number => percentOf(scale, time);
  return (
    <div aria-hidden className={clsx(ROW_COLUMNS, "pointer-events-none absolute inset-0 -z-10")}>
      <div className="relative md:col-start-2 print:col-start-2">
        {unwatched.map(({ from, to }) => (
          <div
            key={from}
            style={{ left: `${x(Date.parse(from))}%`, right: `${100 - x(Date.parse(to))}%` }}
            className="tone-amber absolute inset-y-0 min-w-0.5 bg-tone-soft"
          />
        ))}
        {ticks.map(({ at }) => (
          <div key={at} style={{ left: `${x(at)}%` }} className="absolute inset-y-0 border-l border-line/70" />
        ))}
      </div>
    </div>
  );
}

interface Props {
  timeline: Timeline;
  /** The level of each group's heading. */
  heading: "h2" | "h3";
}

type RowsProps = Props & { scale: Scale; onPoint: (description: string) => void };

/** One flat list, so that a row which moves to another group keeps the focus and its open list. */
const Rows = memo(function Rows({ timeline, heading: Heading, scale, onPoint }: RowsProps): ReactNode {
  const t = useTranslations("timeline");
  const words = useTimelineWords(scale);
  const printing = useIsPrinting();
  const counts = shownCounts(timeline);
  const rows = timeline.jobs.map((job) => ({ job, group: shownGroup(job) }));
  return rows.flatMap(({ job, group }, place) => [
    group !== rows[place - 1]?.group && (
      <Heading
        key={`group ${group}`}
        className="break-after-avoid border-t border-line bg-sunken px-4 py-1 text-xs font-semibold"
      >
        {t(`group.${group}`, { count: counts[group] })}
      </Heading>
    ),
    <TimelineRow
      key={`job ${job.job}`}
      {...{ job, scale, words, onPoint }}
      alwaysDrawn={printing || (place < FIRST_ROWS && job.periods.length <= MOST_PERIODS_IN_FIRST_ROW)}
    />,
  ]);
});

export function TimelineChart({ timeline, heading }: Props): ReactNode {
  const t = useTranslations("timeline");
  const { from, to, unwatched } = timeline;
  const { zone: choice, ownZone, locale } = usePreferences();
  const zone = choice === "utc" ? "UTC" : ownZone;
  const scale = useMemo(() => ({ from: Date.parse(from), to: Date.parse(to) }), [from, to]);
  const ticks = useMemo(() => ticksBetween(scale.from, scale.to, zone, locale), [scale, zone, locale]);
  const [pointed, setPointed] = useState("");
  useKeys({ j: () => focusNextRow(1), k: () => focusNextRow(-1) });

  return (
    <div data-timeline className="isolate rounded-xl border border-line bg-surface [print-color-adjust:exact]">
      <Axis ticks={ticks} scale={scale} zone={zone} />
      <div className="relative isolate">
        <Backdrop ticks={ticks} scale={scale} unwatched={unwatched} />
        <Rows timeline={timeline} scale={scale} heading={heading} onPoint={setPointed} />
      </div>
      <p
        data-pointed
        className={clsx(
          "bottom-0 z-20 min-h-9 rounded-b-xl border-t border-line bg-surface px-4 py-2 text-sm wrap-anywhere md:sticky print:hidden",
          !pointed && "text-muted",
        )}
      >
        {pointed || t("howTo")}
      </p>
    </div>
  );
}
