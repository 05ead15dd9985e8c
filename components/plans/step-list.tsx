import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Pager } from "@/components/ui/pagers";
import { keyText } from "@/lib/base/collections";
import type { JobView } from "@/lib/protocol/jobs";
import { decisionPath } from "@/lib/protocol/links";
import type { PlannedStep } from "@/lib/rules/plans/types";

const PAGE_SIZE = 15;

type Step = Pick<PlannedStep, "job" | "period" | "verdict">;

interface Props<Listed> {
  steps: Listed[];
  jobs: JobView[];
  /** Where the steps take more than a page, the lowest come first. */
  rank: (step: Listed) => number;
  badge: (step: Listed) => ReactNode;
  /** Whether the badge leaves nothing for the period's own state to add. */
  saysAll?: (step: Listed) => boolean;
  /** How many steps there are of each kind, by its name. */
  tallies: [name: string, count: number][];
  /** What stands under a step's name. */
  children: (step: Listed) => ReactNode;
}

function StepName({ step: { job, period, verdict } }: { step: Step }): ReactNode {
  const name = (
    <>
      <span className="font-medium">{job}</span> <span className="inline-block">{period}</span>
    </>
  );
  // A period that does not exist yet has no page.
  if (!verdict) return <span className="min-w-0 wrap-anywhere">{name}</span>;
  return (
    <Link href={decisionPath(job, period)} className="min-w-0 py-px text-accent wrap-anywhere hover:underline">
      {name}
    </Link>
  );
}

/** A plan's steps, a page at a time, each with how its period stands now. */
export function StepList<Listed extends Step>({
  steps,
  jobs,
  rank,
  badge,
  saysAll,
  tallies,
  children,
}: Props<Listed>): ReactNode {
  const t = useTranslations("plans.steps");
  const [chosenPage, setPage] = useState(1);
  const page = Math.min(chosenPage, Math.max(1, Math.ceil(steps.length / PAGE_SIZE)));
  const paged = steps.length > PAGE_SIZE;
  const listed = steps.map((step, index) => ({ step, number: index + 1 }));
  if (paged) listed.sort((a, b) => rank(a.step) - rank(b.step));
  const reordered = listed.some(({ number }, index) => number !== index + 1);
  const confirmed = new Set(jobs.filter((job) => job.confirmed).map(({ name }) => name));
  const summary = tallies.filter(([, count]) => count > 0).map(([name, count]) => t("tally", { name, count }));
  return (
    <Card flush title={t("title")} aside={<p className="text-sm text-muted tabular-nums">{summary.join(" · ")}</p>}>
      {steps.length === 0 && <p className="px-4 pb-4 text-sm text-muted">{t("none")}</p>}
      {reordered && <p className="px-4 pb-2.5 text-xs text-muted">{t("reordered")}</p>}
      <ol>
        {listed.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(({ step, number }) => (
          <li key={keyText(step)} className="flex gap-3 border-t border-line px-4 py-2.5">
            <span className="min-w-4 shrink-0 pt-1 text-right text-xs text-muted tabular-nums">{number}</span>
            <div className="min-w-0 flex-1 space-y-1">
              <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
                <StepName step={step} />
                {badge(step)}
              </div>
              <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm empty:hidden">
                {step.verdict && !saysAll?.(step) && (
                  <StateBadge verdict={step.verdict} jobConfirmed={confirmed.has(step.job)} />
                )}
                {children(step)}
              </div>
            </div>
          </li>
        ))}
      </ol>
      {paged && (
        <div className="border-t border-line px-4 py-2.5">
          <Pager page={page} pageSize={PAGE_SIZE} total={steps.length} onPage={setPage} />
        </div>
      )}
    </Card>
  );
}

/** A link from a step to where it can be helped along. */
export function StepLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="link py-0.5 font-medium wrap-anywhere">
      {children}
    </Link>
  );
}
