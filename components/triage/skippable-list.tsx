import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { SpanLine } from "@/components/periods/span";
import { useCurrentUser } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { keyText } from "@/lib/base/collections";
import type { SkippableRow } from "@/lib/protocol/periods";

export function withoutCautions(stops: SkippableRow[]): SkippableRow[] {
  return stops.filter(({ cautions }) => cautions.length === 0);
}

export function countPeriods(stops: Pick<SkippableRow, "span">[]): number {
  return stops.reduce((sum, { span }) => sum + (span?.count ?? 1), 0);
}

interface Props {
  stops: SkippableRow[];
  chosen: SkippableRow[];
  onChoose: (chosen: SkippableRow[]) => void;
}

export function SkippableList({ stops, chosen, onChoose }: Props): ReactNode {
  const t = useTranslations("triage.skip");
  const user = useCurrentUser();
  const clear = withoutCautions(stops);
  // "I'm on it" takes all of a job's stops, and ticking each one again would be a chore.
  const mine = stops.filter(
    ({ cautions: [first, ...others] }) => first?.code === "taken" && first.person?.id === user.id && !others.length,
  );
  const add = (more: SkippableRow[]): void => onChoose([...new Set([...chosen, ...more])]);
  const ticked = new Set(chosen);
  return (
    <div className="space-y-1.5">
      <div className="flex flex-wrap items-center gap-1.5">
        <p role="status" className="mr-auto text-sm font-medium max-sm:w-full">
          {t("selected", { chosen: countPeriods(chosen), total: countPeriods(stops) })}
        </p>
        {clear.length > 0 && (
          <Button size="small" onClick={() => add(clear)}>
            {t(clear.length < stops.length ? "selectClear" : "selectAll")}
          </Button>
        )}
        {mine.length > 0 && (
          <Button size="small" onClick={() => add(mine)}>
            {t("selectMine")}
          </Button>
        )}
        <Button size="small" onClick={() => onChoose([])}>
          {t("selectNone")}
        </Button>
      </div>
      <ul
        aria-label={t("list")}
        className="max-h-64 divide-y divide-line overflow-y-auto rounded-lg border border-line"
      >
        {stops
          .toSorted((a, b) => Math.sign(b.cautions.length) - Math.sign(a.cautions.length))
          .map((stop) => (
            <li key={keyText(stop)}>
              <label className="flex items-center gap-2.5 px-3 py-2 text-sm hover:bg-sunken">
                <input
                  type="checkbox"
                  className="size-4 shrink-0 accent-action"
                  checked={ticked.has(stop)}
                  disabled={stop.cautions.some(({ code }) => code === "retry_pending")}
                  onChange={() => (ticked.has(stop) ? onChoose(chosen.filter((each) => each !== stop)) : add([stop]))}
                />
                <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-1">
                  <span className="min-w-0 flex-1 basis-48 wrap-anywhere">
                    <span className="font-medium">{stop.job}</span> <span className="text-muted">{stop.period}</span>
                    <SpanLine span={stop.span} />
                    {stop.cautions.map(({ code, person, system = "" }) => (
                      <span key={code} className="tone-amber block text-xs text-tone">
                        {t(`caution.${code}`, { name: person?.name ?? "", system })}
                      </span>
                    ))}
                  </span>
                  <StateBadge verdict={stop} jobConfirmed={stop.jobConfirmed} />
                </span>
              </label>
            </li>
          ))}
      </ul>
    </div>
  );
}
