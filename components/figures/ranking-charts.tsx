import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/stages";
import type { JobFigures, StageStops, Stats } from "@/lib/protocol/figures";
import { ChartCard } from "./chart-card";
import { csvName } from "./csv-button";
import { useMeasure, useStateMeasures } from "./measures";

interface JobsProps {
  stats: Stats;
  nameOf: (row: JobFigures) => ReactNode;
}

/** By stops, or by the nights that they cost: an hourly job can stop eight times in one night. */
export function WorstJobsChart({ stats, nameOf, by }: JobsProps & { by: "stops" | "nights" }): ReactNode {
  const t = useTranslations("figures");
  const [measure, states] = [useMeasure(), useStateMeasures()];
  const first = by === "stops" ? "everStopped" : "nights";
  const rows = stats.items
    .filter((job) => job[first] > 0)
    .sort((a, b) => b[first] - a[first] || b.everStopped - a.everStopped);
  return (
    <ChartCard<JobFigures>
      shape="ranking"
      title={t(`worst.${by}.title`)}
      empty={t(`worst.${by}.empty`)}
      fileName={csvName(`jobs-by-${by}`, stats)}
      rows={rows}
      measures={by === "stops" ? [measure("stops"), ...states] : [measure("nights", "navy"), measure("stops")]}
      heading={t("job")}
      labelOf={({ job }) => job}
      nameOf={nameOf}
      keys={[[t("job"), ({ job }) => job]]}
    />
  );
}

export function StagesChart({ stats }: { stats: Stats }): ReactNode {
  const t = useTranslations("figures");
  const stageName = useStageName();
  const labelOf = ({ stage }: StageStops): string => (stage === null ? t("stages.none") : stageName(stage));
  return (
    <ChartCard<StageStops>
      shape="ranking"
      title={t("stages.title")}
      empty={t("series.stops.empty")}
      fileName={csvName("stages", stats)}
      rows={stats.stages}
      measures={[{ name: t("measure.stops"), unit: "count", of: ({ stops }) => stops }, ...useStateMeasures()]}
      heading={t("stages.heading")}
      labelOf={labelOf}
      keys={[[t("stages.heading"), labelOf]]}
    />
  );
}
