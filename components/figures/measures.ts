import { useTranslations } from "next-intl";
import type { Figures } from "@/lib/protocol/figures";
import { STOPPED_STATES, type StoppedState } from "@/lib/rules/decision/types";
import type { Unit } from "./formats";

/** One column of a table, and one line or set of bars in its chart. */
export interface Measure<Row> {
  name: string;
  unit: Unit;
  of: (row: Row) => number | null;
  /** Without one, it is in the table and the file only. */
  colour?: string;
}

/** The hues of the states' tones, but brighter: those are for text, and bars in them are hard to tell apart. */
export const COLOURS = {
  green: "light-dark(#2f9461, #3fae76)",
  blue: "light-dark(#3b7ddd, #6aa2f5)",
  navy: "light-dark(#27306b, #c9cdff)",
  violet: "light-dark(#8b5cf6, #a78bfa)",
  orange: "light-dark(#e8651a, #f58a4b)",
  amber: "light-dark(#e3b008, #f0cf5c)",
  red: "light-dark(#b81f3a, #e5485f)",
  gray: "light-dark(#737885, #9095a1)",
  pale: "light-dark(#c9ccd4, #4a4e59)",
};

const FIGURES = {
  periods: ["count", (row) => row.periods],
  ok: ["count", (row) => row.ok],
  firstTime: ["count", (row) => row.firstTime],
  recovered: ["count", (row) => row.recovered],
  stopped: ["count", (row) => row.stopped - row.waiting],
  waiting: ["count", (row) => row.waiting],
  closed: ["count", (row) => row.closed],
  underWay: ["count", (row) => row.underWay],
  paused: ["count", (row) => row.paused],
  underWayOrPaused: ["count", (row) => row.underWay + row.paused],
  rated: ["count", (row) => row.rated],
  successRate: ["rate", (row) => row.successRate],
  firstTimeRate: ["rate", (row) => row.firstTimeRate],
  stops: ["count", (row) => row.everStopped],
  nights: ["count", (row) => row.nights],
  acknowledge: ["seconds", (row) => row.acknowledge.medianSeconds],
  recover: ["seconds", (row) => row.recover.medianSeconds],
  resumes: ["count", (row) => row.resumes],
  runs: ["count", (row) => row.runs],
  meanDuration: ["seconds", (row) => row.duration.meanSeconds],
  longestDuration: ["seconds", (row) => row.duration.longestSeconds],
  // Most jobs report no cost, which is not the same as costing nothing.
  cost: ["cost", (row) => row.costUsd || null],
} satisfies Record<string, [Unit, (row: Figures) => number | null]>;

export type FigureName = keyof typeof FIGURES;

export function useMeasure(): (figure: FigureName, colour?: keyof typeof COLOURS) => Measure<Figures> {
  const t = useTranslations("figures.measure");
  return (figure, colour) => {
    const [unit, of] = FIGURES[figure];
    return { name: t(figure), unit, of, colour: colour && COLOURS[colour] };
  };
}

const STATE_COLOURS: Record<StoppedState, string> = {
  not_started: COLOURS.violet,
  stopped_at_input: COLOURS.orange,
  saved_not_notified: COLOURS.amber,
  unknown: COLOURS.red,
};

export function useStateMeasures(): Measure<Pick<Figures, "stopsByState">>[] {
  const t = useTranslations("states");
  return STOPPED_STATES.map((state) => ({
    name: state === "unknown" ? t("unknownGroup") : t(`state.${state}`),
    unit: "count",
    of: (row) => row.stopsByState[state],
    colour: STATE_COLOURS[state],
  }));
}
