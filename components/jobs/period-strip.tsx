import { clsx } from "clsx";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import { lookOf, useLookWord } from "@/components/periods/state-look";
import { Link } from "@/components/ui/link";
import type { RecentPeriod } from "@/lib/protocol/job-list";
import { decisionPath } from "@/lib/protocol/links";

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  label: string;
  job: { name: string; confirmed: boolean };
  oldestFirst: RecentPeriod[];
  /** For a row of a list. */
  small?: boolean;
}

/** Each period has its state's icon, so colour is never the only sign. It is one tab stop, and the arrow keys move within it. */
export function PeriodStrip({ label, job, oldestFirst, small }: Props): ReactNode {
  const lookWord = useLookWord();
  const [focused, setFocused] = useState<string>();
  const tabStop = oldestFirst.find(({ period }) => period === focused) ?? oldestFirst.at(-1);

  function move(event: KeyboardEvent<HTMLElement>): void {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    const links = [...event.currentTarget.querySelectorAll("a")];
    links[links.findIndex((link) => link === event.target) + step]?.focus();
  }

  return (
    <ol aria-label={label} className={clsx("flex", small ? "gap-px" : "flex-wrap gap-1")} onKeyDown={move}>
      {oldestFirst.map((row) => {
        const { word, tone, hollow, icon: Icon } = lookOf(row, job.confirmed);
        const words = `${row.period}: ${lookWord(word)}`;
        return (
          <li key={row.period}>
            <Link
              href={decisionPath(job.name, row.period)}
              aria-label={words}
              title={words}
              tabIndex={row === tabStop ? undefined : -1}
              onFocus={() => setFocused(row.period)}
              className={clsx(
                "relative flex items-center justify-center rounded-md border text-tone hover:border-tone",
                small ? "h-7 w-6" : "h-9 w-6.5",
                hollow ? "border-dashed border-tone/45" : "border-tone/25 bg-tone-soft",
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
