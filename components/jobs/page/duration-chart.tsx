import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { lookOf } from "@/components/periods/state-look";
import { useDuration } from "@/components/ui/use-duration";
import type { PeriodRow } from "@/lib/protocol/periods";

export function DurationChart({ oldestFirst }: { oldestFirst: PeriodRow[] }): ReactNode {
  const t = useTranslations("job.durations");
  const duration = useDuration();
  const known = oldestFirst.flatMap(({ durationSeconds }) => durationSeconds ?? []).sort((a, b) => a - b);
  const longest = known.at(-1);
  if (longest === undefined) return <p className="text-sm text-muted">{t("none")}</p>;

  const summary = t("summary", {
    median: duration(known[Math.floor(known.length / 2)] ?? 0),
    longest: duration(longest),
  });
  return (
    <figure>
      <div aria-hidden className="flex h-24 items-end gap-0.5 border-b border-line sm:gap-1">
        {oldestFirst.map((row) => (
          <div
            key={row.period}
            title={`${row.period}: ${row.durationSeconds === null ? t("unknown") : duration(row.durationSeconds)}`}
            style={{ height: `${(100 * (row.durationSeconds ?? 0)) / (longest || 1)}%` }}
            className={clsx(
              "max-w-6.5 flex-1 rounded-t-sm",
              row.durationSeconds !== null && "min-h-0.5",
              row.state === "ok" ? "bg-edge" : ["bg-tone", lookOf(row, row.jobConfirmed).tone],
            )}
          />
        ))}
      </div>
      <figcaption className="mt-2 text-xs text-muted">{summary}</figcaption>
    </figure>
  );
}
