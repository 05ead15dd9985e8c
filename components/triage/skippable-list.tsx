import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/state/state-badge";
import type { PeriodKey } from "@/lib/fields";
import type { PeriodRow } from "@/lib/periods/views";

export function stopId({ job, period }: PeriodKey): string {
  return `${job}\n${period}`;
}

interface Props {
  /** Absent while they are being read. */
  stops: PeriodRow[] | undefined;
  /** Those that the person has unticked. */
  kept: ReadonlySet<string>;
  onKept: (kept: ReadonlySet<string>) => void;
}

export function SkippableList({ stops, kept, onKept }: Props): ReactNode {
  const t = useTranslations("triage.skip");

  function toggle(id: string): void {
    const next = new Set(kept);
    if (!next.delete(id)) next.add(id);
    onKept(next);
  }

  if (!stops?.length) {
    return (
      <p role="status" className="rounded-lg bg-sunken p-6 text-center text-sm text-muted">
        {t(stops ? "none" : "looking")}
      </p>
    );
  }
  return (
    <ul aria-label={t("list")} className="max-h-64 divide-y divide-line overflow-y-auto rounded-lg border border-line">
      {stops.map((stop) => (
        <li key={stopId(stop)}>
          <label className="flex items-center gap-2.5 px-3 py-2 text-sm hover:bg-sunken">
            <input
              type="checkbox"
              className="size-4 shrink-0 accent-action"
              checked={!kept.has(stopId(stop))}
              onChange={() => toggle(stopId(stop))}
            />
            <span className="min-w-0 flex-1">
              <span className="font-medium">{stop.job}</span> <span className="text-muted">{stop.period}</span>
            </span>
            <StateBadge verdict={stop} jobConfirmed={stop.jobConfirmed} />
          </label>
        </li>
      ))}
    </ul>
  );
}
