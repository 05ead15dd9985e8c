import { clsx } from "clsx";
import type { ReactNode } from "react";
import { lookOf } from "@/components/periods/state-look";
import { withQuery } from "@/components/ui/call-api";
import { decisionPath } from "@/lib/protocol/links";
import type { MergedPeriods, TimelineJob, TimelinePeriod } from "@/lib/protocol/timeline";
import { marksOf, percentOf, stoppedSpans, type Mark, type Scale } from "./marks";
import type { TimelineWords } from "./use-timeline-words";

/** Each kind differs in shape as well as in colour. */
export const MARK_SHAPES: Record<Mark["kind"], string> = {
  run: "h-3 min-w-1 rounded-xs",
  merged: "hatched h-3 min-w-1 rounded-xs border border-tone opacity-45 focus-visible:opacity-100",
  due: "size-2 rounded-full border border-tone bg-surface",
  stop: "z-10 flex size-4.5 items-center justify-center rounded-full bg-tone text-surface ring-1 ring-surface",
  resume: "z-10 h-3.5 w-3 bg-tone [clip-path:polygon(0_0,100%_50%,0_100%)] focus-visible:[clip-path:none]",
};

export const runFill = (hollow?: boolean): string => (hollow ? "border border-tone bg-tone-soft" : "bg-tone");

/** With more stops than this in a row, their icons would hide each other, so each is a tall line. */
const MOST_STOP_ICONS = 24;
const NARROW_STOP = "z-10 h-5 w-0.5 bg-tone";

/** Merged periods open as a timeline of their own, a little wider than they are. */
export function pathOf(job: string, of: TimelinePeriod | MergedPeriods): string {
  if ("period" in of) return decisionPath(job, of.period);
  const [from, to] = [Date.parse(of.from), Date.parse(of.to)];
  const margin = Math.max(1000, Math.floor((to - from) / Math.max(2, of.count)));
  return withQuery("/timeline", {
    job,
    from: new Date(from - margin / 2).toISOString(),
    to: new Date(to + margin / 2).toISOString(),
  });
}

interface Props {
  job: TimelineJob;
  scale: Scale;
  words: TimelineWords;
  onPoint: (description: string) => void;
}

/** The marks are reached with the arrow keys, and the row's list has the same links at full size. */
export function Track({ job, scale, words, onPoint }: Props): ReactNode {
  const marks = marksOf(job, scale);
  const withIcons = marks.filter(({ kind }) => kind === "stop").length <= MOST_STOP_ICONS;
  const x = (time: number): number => percentOf(scale, time);
  const dueTimes = job.periods
    .map(({ dueAt }) => Date.parse(dueAt ?? ""))
    .filter((at) => at >= scale.from && at < scale.to);
  const labelOf = ({ of }: Mark): string =>
    `${"period" in of ? `${of.period}:` : words.merged(of)} ${words.state(of, job)}`;
  const describe = (mark: Mark): string =>
    [job.job, labelOf(mark), "period" in mark.of && words.period(mark.of)].filter(Boolean).join(" · ");
  return (
    <>
      <svg
        aria-hidden
        viewBox="0 0 100 28"
        preserveAspectRatio="none"
        className="absolute size-full overflow-visible *:[vector-effect:non-scaling-stroke]"
      >
        <path className="stroke-muted" d={dueTimes.map((at) => `M${x(at)} 21v5`).join("")} />
        <path
          className="stroke-edge"
          strokeDasharray="2 3"
          d={stoppedSpans(job, scale)
            .map(([from, to]) => `M${x(from)} 14H${x(to)}`)
            .join("")}
        />
      </svg>
      {marks.map((mark) => {
        const { key, kind, start, end, verdict, of } = mark;
        const { tone, hollow, icon: Icon } = lookOf(verdict, job.confirmed);
        const isBar = kind === "run" || kind === "merged";
        return (
          <a
            key={key}
            data-mark={kind}
            href={pathOf(job.job, of)}
            tabIndex={-1}
            aria-label={labelOf(mark)}
            onFocus={() => onPoint(describe(mark))}
            onPointerEnter={() => onPoint(describe(mark))}
            style={{ left: `${x(start)}%`, width: isBar ? `${(x(end) - x(start)).toFixed(2)}%` : undefined }}
            className={clsx(
              "absolute inset-y-0 my-auto scroll-mt-12 after:absolute after:-inset-x-0.5 after:-inset-y-1.5 focus-visible:z-20",
              tone,
              kind === "stop" && !withIcons ? NARROW_STOP : MARK_SHAPES[kind],
              kind === "run" && runFill(hollow),
              !isBar && "-translate-x-1/2",
            )}
          >
            {kind === "stop" && withIcons && <Icon className="size-3 text-surface" />}
          </a>
        );
      })}
    </>
  );
}
