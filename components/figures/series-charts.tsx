import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { formatTime } from "@/lib/base/format-time";
import type { Series, Stats } from "@/lib/protocol/figures";
import { ChartCard, type ChartCardProps } from "./chart-card";
import { csvName } from "./csv-button";
import { useMeasure, useStateMeasures } from "./measures";

type Step = Series["steps"][number];

interface Props {
  stats: Stats;
}

interface SeriesChartProps extends Props, Pick<ChartCardProps<Step>, "shape" | "measures"> {
  subject: "outcomes" | "rates" | "stops" | "response" | "duration" | "cost";
}

const YEAR_MS = 366 * 86_400_000;

function SeriesChart({ stats, subject, ...chart }: SeriesChartProps): ReactNode {
  const t = useTranslations("figures");
  const { unit, steps } = stats.series;
  const began = ({ from }: Step): string => formatTime(from, stats.timeZone);
  const spansYears = Date.parse(steps.at(-1)?.from ?? "") - Date.parse(steps[0]?.from ?? "") > YEAR_MS;
  return (
    <ChartCard
      {...chart}
      title={t(`chart.titleBy.${unit}`, { title: t(`series.${subject}.title`) })}
      empty={t(`series.${subject}.empty`)}
      fileName={csvName(subject, stats)}
      rows={steps}
      heading={t(`step.${unit}`)}
      labelOf={(step) => (unit === "day" ? began(step).slice(0, 10) : began(step))}
      nameOf={(step) => (
        <span className="whitespace-nowrap">{began(step).slice(0, unit === "hour" ? undefined : 10)}</span>
      )}
      tickOf={(step) => (unit === "hour" ? began(step).slice(11, 16) : began(step).slice(spansYears ? 0 : 5, 10))}
      keys={[
        [t("csv.from"), began],
        [t("csv.to"), ({ to }) => formatTime(to, stats.timeZone)],
      ]}
    />
  );
}

/** The successes of a job that nobody has confirmed are never green. */
export function OutcomesChart({ stats, unconfirmed }: Props & { unconfirmed?: boolean }): ReactNode {
  const measure = useMeasure();
  const measures = [
    measure("firstTime", unconfirmed ? "navy" : "green"),
    measure("recovered", "blue"),
    measure("closed", "gray"),
    measure("stopped", "red"),
    measure("waiting", "violet"),
    measure("underWayOrPaused", "pale"),
  ];
  return <SeriesChart stats={stats} subject="outcomes" shape="bars" measures={measures} />;
}

export function RatesChart({ stats }: Props): ReactNode {
  const measure = useMeasure();
  const measures = [measure("successRate", "navy"), measure("firstTimeRate", "blue"), measure("rated")];
  return <SeriesChart stats={stats} subject="rates" shape="lines" measures={measures} />;
}

export function StopsChart({ stats }: Props): ReactNode {
  const measures = [...useStateMeasures(), useMeasure()("stops")];
  return <SeriesChart stats={stats} subject="stops" shape="bars" measures={measures} />;
}

export function ResponseChart({ stats }: Props): ReactNode {
  const measure = useMeasure();
  const measures = [measure("recover", "navy"), measure("acknowledge", "blue"), measure("stops")];
  return <SeriesChart stats={stats} subject="response" shape="lines" measures={measures} />;
}

export function DurationChart({ stats }: Props): ReactNode {
  const measure = useMeasure();
  const measures = [measure("meanDuration", "navy"), measure("longestDuration", "blue"), measure("runs")];
  return <SeriesChart stats={stats} subject="duration" shape="lines" measures={measures} />;
}

export function CostChart({ stats }: Props): ReactNode {
  const measure = useMeasure();
  return (
    <SeriesChart stats={stats} subject="cost" shape="bars" measures={[measure("cost", "blue"), measure("runs")]} />
  );
}
