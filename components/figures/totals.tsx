import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card, PANEL } from "@/components/ui/card";
import { NIGHT_HOURS, type Figures, type Times } from "@/lib/protocol/figures";
import { useFigureFormats } from "./formats";
import { useMeasure, type FigureName } from "./measures";

export function Totals({ total }: { total: Figures }): ReactNode {
  const t = useTranslations("figures.total");
  const [measure, format] = [useMeasure(), useFigureFormats()];
  const { ok, firstTime, rated, recovered, everStopped: stops, duration } = total;
  const medianOf = ({ count }: Times): string => (count > 0 ? t("medianOf", { count, stops }) : t("noMedian"));
  const tiles: [FigureName, string][] = [
    ["successRate", t("ofRated", { count: ok, rated })],
    ["firstTimeRate", t("ofRated", { count: firstTime, rated })],
    ["stops", t("recovered", { count: recovered })],
    ["nights", t("nightHours", NIGHT_HOURS)],
    ["acknowledge", medianOf(total.acknowledge)],
    ["recover", medianOf(total.recover)],
    [
      "meanDuration",
      duration.count > 0 ? t("longest", { longest: format.seconds(duration.longestSeconds) }) : t("noDuration"),
    ],
    ["cost", t(total.costUsd > 0 ? "cost" : "noCost")],
  ];
  return (
    <dl className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      {tiles.map(([figure, note]) => {
        const { name, unit, of } = measure(figure);
        return (
          <div key={figure} className={clsx(PANEL, "px-4 py-3")}>
            <dt className="text-sm font-medium text-muted">{name}</dt>
            <dd className="text-xl font-semibold tracking-tight tabular-nums sm:text-2xl">{format[unit](of(total))}</dd>
            <dd className="text-xs text-muted [word-break:auto-phrase]">{note}</dd>
          </div>
        );
      })}
    </dl>
  );
}

const DEFINED = [
  "periods",
  "successRate",
  "firstTimeRate",
  "stops",
  "stopped",
  "nights",
  "acknowledge",
  "recover",
  "meanDuration",
  "cost",
] as const;

export function Definitions(): ReactNode {
  const t = useTranslations("figures");
  return (
    <Card title={t("meaning.title")}>
      <dl className="grid gap-x-8 gap-y-3 text-sm md:grid-cols-2">
        {DEFINED.map((figure) => (
          <div key={figure}>
            <dt className="font-medium">{t(`measure.${figure}`)}</dt>
            <dd className="text-muted">{t(`meaning.${figure}`, NIGHT_HOURS)}</dd>
          </div>
        ))}
      </dl>
      <p className="mt-4 border-t border-line pt-3 text-sm text-muted">{t("meaning.rest")}</p>
    </Card>
  );
}
