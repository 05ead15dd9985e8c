import { clsx } from "clsx";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import { StateBadge } from "@/components/periods/badges";
import { ShortList } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/link";
import { useTranslator } from "@/components/ui/preferences-context";
import { holdsWords } from "@/lib/features/shifts/shift-text";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import type { MergedPeriods, TimelineJob, TimelinePeriod } from "@/lib/protocol/timeline";
import { isStopped } from "@/lib/rules/decision/types";
import type { Scale } from "./marks";
import { Track, pathOf } from "./track";
import type { TimelineWords } from "./use-timeline-words";

/** The name stands beside the track, and on a phone above it. The axis and the grid lines use the same columns. */
export const ROW_COLUMNS =
  "grid grid-cols-1 gap-x-4 px-4 md:grid-cols-[18rem_minmax(0,1fr)] xl:grid-cols-[22rem_minmax(0,1fr)] print:grid-cols-[15rem_minmax(0,1fr)]";

/** A rotated box is a layer of its own, so a row that is far away has none. */
const CHEVRON = "before:-rotate-45 before:border-r before:border-b before:border-muted aria-expanded:before:rotate-45";

const nearListeners = new Map<Element, (near: boolean) => void>();
/** One for all rows, because each observer costs time in every frame. */
let observer: IntersectionObserver | undefined;

/** Only the rows near the screen have marks, so that hundreds of rows scroll smoothly. */
function useIsNear(element: RefObject<HTMLElement | null>): boolean {
  const [near, setNear] = useState(false);
  useEffect(() => {
    const row = element.current;
    if (!row) return;
    observer ??= new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => nearListeners.get(target)?.(isIntersecting)),
      { rootMargin: "600px 0px" },
    );
    nearListeners.set(row, setNear);
    observer.observe(row);
    return () => {
      observer?.unobserve(row);
      nearListeners.delete(row);
    };
  }, [element]);
  return near;
}

export function focusNextRow(step: number): void {
  const rows = [...document.querySelectorAll("[data-job]")];
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  rows[current < 0 ? 0 : current + step]?.querySelector("button")?.focus();
}

function followArrows(event: KeyboardEvent<HTMLElement>): void {
  const places = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-opens-list], [data-mark]")];
  const current = places.indexOf(event.target as HTMLElement);
  if (current < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const move = {
    ArrowRight: () => places[current + 1]?.focus(),
    ArrowLeft: () => places[current - 1]?.focus(),
    ArrowDown: () => focusNextRow(1),
    ArrowUp: () => focusNextRow(-1),
  }[event.key];
  if (!move) return;
  event.preventDefault();
  move();
}

type Entry = TimelinePeriod | MergedPeriods;

const urgencyOf = (entry: Entry): number => (isStopped(entry.state) ? 0 : "stops" in entry ? 1 : 2);
const timeOf = (entry: Entry): string =>
  "period" in entry ? (entry.dueAt ?? entry.runs[0]?.startedAt ?? "") : entry.from;

/** The row in words, with its stops first. */
function PeriodList({ job, words }: { job: TimelineJob; words: TimelineWords }): ReactNode {
  const t = useTranslator();
  const entries = [...job.periods, ...job.merged].sort(
    (a, b) => urgencyOf(a) - urgencyOf(b) || timeOf(a).localeCompare(timeOf(b)),
  );
  return (
    <div className="relative z-10 mx-4 mb-2 rounded-lg border border-line bg-surface px-3 py-2 text-sm">
      <ShortList items={entries} shown={20} className="space-y-1.5">
        {(entry) => (
          <li
            key={"period" in entry ? entry.period : entry.state + entry.from}
            className="flex flex-wrap items-center gap-x-2.5"
          >
            <Link href={pathOf(job.job, entry)} className="link inline-flex min-h-6 items-center wrap-anywhere">
              {"period" in entry ? entry.period : words.merged(entry)}
            </Link>
            <StateBadge verdict={entry} jobConfirmed={job.confirmed} />
            {"period" in entry && <span className="min-w-0 text-muted">{words.period(entry)}</span>}
          </li>
        )}
      </ShortList>
      {entries.length === 0 && <p className="text-muted">{t("timeline.nothingInRow")}</p>}
      <Link href={jobPath(job.job)} className="link mt-1 flex min-h-6 w-fit items-center">
        {t("timeline.openJob")}
      </Link>
    </div>
  );
}

interface Props {
  job: TimelineJob;
  scale: Scale;
  words: TimelineWords;
  /** It has its marks even while it is far from the screen. */
  alwaysDrawn: boolean;
  onPoint: (description: string) => void;
}

export function TimelineRow({ job, scale, words, alwaysDrawn, onPoint }: Props): ReactNode {
  const t = useTranslator();
  const element = useRef<HTMLDivElement>(null);
  const near = useIsNear(element);
  const [focused, setFocused] = useState(false);
  const [listed, setListed] = useState(false);
  const { open, group, holds } = job;
  const drawn = alwaysDrawn || near || focused;
  const hasStopped = group === "open" || group === "settled";
  return (
    <div
      ref={element}
      data-job={job.job}
      onKeyDown={followArrows}
      onFocus={() => setFocused(true)}
      onBlur={(event) => setFocused(event.currentTarget.contains(event.relatedTarget))}
      className="break-inside-avoid border-t border-line text-sm hover:bg-ink/3"
    >
      <div className={clsx(ROW_COLUMNS, "items-center")}>
        <div className={clsx("min-w-0", hasStopped && "md:pb-1.5")}>
          <button
            type="button"
            data-opens-list
            aria-expanded={listed}
            onClick={() => setListed(!listed)}
            className={clsx(
              "flex min-h-7 w-full scroll-mt-12 items-center gap-2 rounded text-left before:size-1.5 before:shrink-0 print:before:invisible",
              drawn && CHEVRON,
            )}
          >
            <span className="min-w-0 flex-1 font-medium wrap-anywhere">{job.job}</span>{" "}
            {!hasStopped && <span className="shrink-0 text-xs text-muted tabular-nums">{words.brief(job)}</span>}
          </button>
          {hasStopped && (
            <p className="pl-3.5 text-xs text-muted">
              {open && (
                <Link
                  href={decisionPath(job.job, open.period)}
                  className="mr-1.5 inline-flex min-h-6 max-w-full items-center align-middle hover:underline"
                >
                  <StateBadge verdict={open} jobConfirmed={job.confirmed} />
                  <span className="sr-only">
                    : {job.job} {open.period}
                  </span>
                </Link>
              )}
              <span className="inline-block">{words.trouble(job)}</span>{" "}
              {holds && <span className="font-medium text-ink">{holdsWords(t, holds)}</span>}
            </p>
          )}
        </div>
        <div className={clsx("h-7", drawn && "relative isolate", group === "idle" && "max-md:hidden")}>
          {drawn && <Track job={job} scale={scale} words={words} onPoint={onPoint} />}
        </div>
      </div>
      {listed && <PeriodList job={job} words={words} />}
    </div>
  );
}
