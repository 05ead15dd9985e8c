import { lookOf } from "@/components/periods/state-look";
import { useTranslator } from "@/components/ui/preferences-context";
import { useDuration, useFormatTime } from "@/components/ui/time";
import { wordStage } from "@/lib/i18n/word-statement";
import { wordResume } from "@/lib/protocol/resume-words";
import type { MergedPeriods, TimelineJob, TimelinePeriod, TimelineRun, TimelineStop } from "@/lib/protocol/timeline";
import type { Verdict } from "@/lib/rules/decision/types";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import type { Scale } from "./marks";

export interface TimelineWords {
  state(verdict: Verdict, job: TimelineJob): string;
  /** All that happened to a period, in order. */
  period(period: TimelinePeriod): string;
  merged(merged: MergedPeriods): string;
  /** For a job that stopped: its worst or latest stop, and its latest resume. */
  trouble(job: TimelineJob): string;
  /** For any other job: how long its one run took, or how many periods it had. */
  brief(job: TimelineJob): string;
}

export function useTimelineWords({ from, to }: Scale): TimelineWords {
  const t = useTranslator();
  const [formatTime, duration] = [useFormatTime(), useDuration()];
  const sentences = (parts: (string | false | null | undefined)[]): string =>
    parts.filter(Boolean).join(t.locale === "ja" ? "" : " ");

  /** With the date, where the time alone could be on either of two days. */
  function time(at: string): string {
    const isPlain = to - from <= DAY && Date.parse(at) >= from && Date.parse(at) <= to;
    return formatTime(at).slice(isPlain ? 11 : 0, 16);
  }
  function stopWords({ at, stage, reason }: TimelineStop): string {
    if (reason === "out_of_range") return t("timeline.event.outOfRange", { time: time(at) });
    if (reason === "upstream_stopped") return t("timeline.event.waiting", { time: time(at) });
    return stage
      ? t("timeline.event.stoppedIn", { time: time(at), stage: wordStage(t, stage) })
      : t("timeline.event.stopped", { time: time(at), reason: t(`states.reason.${reason}`) });
  }
  function runWords({ startedAt, seconds, state }: TimelineRun): string {
    if (seconds === null) return t("timeline.event.started", { time: time(startedAt) });
    const values = { time: time(startedAt), duration: duration(seconds) };
    return t(state === "running" ? "timeline.event.running" : "timeline.event.ran", values);
  }

  return {
    state: (verdict, { confirmed }) => t(`states.state.${lookOf(verdict, confirmed).word}`),
    period({ dueAt, runs, stops = [], resumes = [] }) {
      const events = [
        ...runs.map((run) => ({ at: run.startedAt, words: runWords(run) })),
        ...stops.map((stop) => ({ at: stop.at, words: stopWords(stop) })),
        ...resumes.map(({ at, by, ...extent }) => ({
          at,
          words: wordResume(t, "timeline.event.resume", extent, { time: time(at), name: by }),
        })),
      ].sort((a, b) => a.at.localeCompare(b.at));
      return sentences([dueAt && t("timeline.event.due", { time: time(dueAt) }), ...events.map(({ words }) => words)]);
    },
    merged: (merged) => t("timeline.merged", { count: merged.count, from: time(merged.from), to: time(merged.to) }),
    trouble({ open, periods }) {
      const stopped = periods.filter(({ stops }) => stops);
      const shown = open ? periods.find(({ period }) => period === open.period) : stopped.at(-1);
      const [stop, resume] = [shown?.stops?.at(-1), shown?.resumes?.at(-1)];
      const others = stopped.filter((period) => period !== shown).length;
      const { count = 0, waiting = 0 } = open ?? {};
      const own = count - waiting;
      return sentences([
        stop
          ? stopWords(stop)
          : open && t(own > 0 ? "timeline.openSince" : "timeline.waitingSince", { time: time(open.since) }),
        resume && t("timeline.resumedAt", { time: time(resume.at) }),
        own > 1 && t("timeline.openCount", { count: own }),
        count > 1 && waiting > 0 && t("timeline.waitingCount", { count: waiting }),
        others > 0 && others >= count && t("timeline.moreStopped", { count: others }),
      ]);
    },
    brief({ periods, merged, paused, watched }) {
      const count = merged.reduce((sum, each) => sum + each.count, periods.length);
      if (paused) return t("states.state.paused");
      if (count === 0) return watched ? "" : t("triage.notWatched");
      const seconds = count === 1 ? periods[0]?.runs.at(-1)?.seconds : null;
      return typeof seconds === "number" ? duration(seconds) : t("timeline.periods", { count });
    },
  };
}
