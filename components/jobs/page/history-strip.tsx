import { clsx } from "clsx";
import type { ReactNode } from "react";
import { lookOf } from "@/components/periods/state-look";
import { useLookWord } from "@/components/periods/use-look-word";
import { Link } from "@/components/ui/link";
import { decisionPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";

export function HistoryStrip({ oldestFirst }: { oldestFirst: PeriodRow[] }): ReactNode {
  const lookWord = useLookWord();
  return (
    <ol className="flex flex-wrap gap-1">
      {oldestFirst.map((row) => {
        const { word, tone, hollow, icon: Icon } = lookOf(row, row.jobConfirmed);
        const words = `${row.period}: ${lookWord(word)}`;
        return (
          <li key={row.period}>
            <Link
              href={decisionPath(row.job, row.period)}
              aria-label={words}
              title={words}
              className={clsx(
                "flex h-9 w-6.5 items-center justify-center rounded-md border text-tone hover:border-tone",
                hollow ? "border-dashed border-tone" : "border-tone/25 bg-tone-soft",
                tone,
              )}
            >
              <Icon />
            </Link>
          </li>
        );
      })}
    </ol>
  );
}
