import type { MergedPeriods, TimelineJob, TimelinePeriod } from "@/lib/protocol/timeline";
import { isStopped, type Verdict } from "@/lib/rules/decision/types";

/** The window, in milliseconds. */
export interface Scale {
  from: number;
  to: number;
}

/** How far across the window a time is, from 0 to 100. */
export function percentOf({ from, to }: Scale, time: number): number {
  return Math.round(Math.min(1, Math.max(0, (time - from) / (to - from))) * 10_000) / 100;
}

export interface Mark {
  key: string;
  /** `due` is for a period with nothing else to draw. */
  kind: "run" | "stop" | "resume" | "due" | "merged";
  start: number;
  end: number;
  verdict: Verdict;
  of: TimelinePeriod | MergedPeriods;
}

const RESUMING: Verdict = { state: "resuming", reason: "issued" };

function marksOfPeriod(period: TimelinePeriod): Mark[] {
  const { runs, stops = [], resumes = [], dueAt } = period;
  const mark = (kind: Mark["kind"], place: number, at: string, verdict: Verdict, seconds = 0): Mark => {
    const start = Date.parse(at);
    return { key: `${kind} ${place} ${period.period}`, kind, start, end: start + seconds * 1000, verdict, of: period };
  };
  // A success that has since been put in doubt is not drawn as one.
  const shownAs = (run: Verdict): Verdict => (run.state === "ok" && period.state !== "closed" ? period : run);
  return [
    ...(dueAt && runs.length === 0 ? [mark("due", 0, dueAt, period)] : []),
    ...runs.map((run, place) => mark("run", place, run.startedAt, shownAs(run), run.seconds ?? 0)),
    ...stops.map((stop, place) => mark("stop", place, stop.at, stop)),
    ...resumes.map((resume, place) => mark("resume", place, resume.at, RESUMING)),
  ];
}

/** A stop that is still open from before the window is drawn at its left edge, or the row would look healthy. */
function earlierStop({ open }: TimelineJob, { from }: Scale): Mark[] {
  if (!open || Date.parse(open.since) >= from) return [];
  const { period, state, reason, since } = open;
  const of = { period, state, reason, dueAt: null, runs: [], stops: [{ at: since, state, reason, stage: null }] };
  return [{ key: "earlier stop", kind: "stop", start: from, end: from, verdict: of, of }];
}

/** Those in the window, from left to right. */
export function marksOf(job: TimelineJob, scale: Scale): Mark[] {
  const [{ periods, merged }, { from, to }] = [job, scale];
  const inWindow = ({ start, end }: Mark): boolean => start < to && end >= from;
  const own = periods.flatMap((period): Mark[] => {
    const marks = marksOfPeriod(period).filter(inWindow);
    // The stop of a missed start stands for its period.
    if (marks.length > 0) return marks.length > 1 ? marks.filter(({ kind }) => kind !== "due") : marks;
    const due = Date.parse(period.dueAt ?? "");
    return due >= from
      ? [{ key: `due 0 ${period.period}`, kind: "due", start: due, end: due, verdict: period, of: period }]
      : [];
  });
  const bands = merged.map((band): Mark => ({
    key: `merged ${band.state} ${band.from}`,
    kind: "merged",
    start: Date.parse(band.from),
    end: Date.parse(band.to),
    verdict: band,
    of: band,
  }));
  return [...earlierStop(job, scale), ...bands, ...own].sort((a, b) => a.start - b.start);
}

/** From a period's first stop to its next run, or to the window's end while it is still stopped. */
export function stoppedSpans(job: TimelineJob, scale: Scale): [number, number][] {
  if (earlierStop(job, scale).length > 0) return [[scale.from, scale.to]];
  const spans = job.periods.flatMap(({ state, stops = [], runs }): [number, number][] => {
    const began = Date.parse(stops[0]?.at ?? "");
    const ended = isStopped(state) ? scale.to : Date.parse(runs.at(-1)?.startedAt ?? "");
    return ended > began ? [[began, ended]] : [];
  });
  // Joined, because hundreds of dotted lines over each other are slow to draw.
  const joined: [number, number][] = [];
  for (const span of spans.sort(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else joined.push(span);
  }
  return joined;
}
