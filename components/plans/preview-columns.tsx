import { ArrowDown } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { AgentStatus } from "@/components/jobs/agent-status";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import type { JobView } from "@/lib/protocol/jobs";
import type { PlanPreview } from "@/lib/protocol/plans";
import { PreviewSteps } from "./preview-steps";

export interface StepJob {
  job: JobView;
  hasRunner: boolean;
}

/** A phone shows about this many steps on a screen. */
const FEW_STEPS = 6;
const JOBS_SHOWN = 5;

/** The jobs that no online agent would start, so that a person knows before the plan waits for them. */
function Starters({ jobs }: { jobs: StepJob[] }): ReactNode {
  const t = useTranslations("plans.steps");
  const others = jobs.filter(({ job }) => job.resumeWay !== "agent" || !job.agent?.online);
  if (others.length === 0) return null;
  return (
    <Card title={t("starters")}>
      <ShortList items={others} shown={JOBS_SHOWN} className="space-y-1.5">
        {(each) => (
          <li key={each.job.name} className="flex flex-wrap gap-x-3 text-sm">
            <span className="font-medium wrap-anywhere">{each.job.name}</span>
            <AgentStatus {...each} />
          </li>
        )}
      </ShortList>
    </Card>
  );
}

interface Props {
  preview: PlanPreview | null;
  jobs: StepJob[];
  /** What stands above the steps. */
  top: ReactNode;
  /** The card that confirms them. */
  children: ReactNode;
}

/** A preview's steps, with what confirms them beside them. On a phone, that comes after them. */
export function PreviewColumns({ preview, jobs, top, children }: Props): ReactNode {
  const t = useTranslations("plans.steps");
  const steps = preview?.steps ?? [];
  const running = new Set(steps.filter(({ action }) => action !== "skip").map(({ job }) => job));
  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,6fr)_minmax(0,5fr)] lg:items-start">
      <div className="flex min-w-0 flex-col gap-4">
        {top}
        {steps.length > FEW_STEPS && (
          <a href="#confirm" className={`${buttonClass()} lg:hidden`}>
            <ArrowDown />
            {t("toChecklist")}
          </a>
        )}
        {preview && <PreviewSteps steps={steps} jobs={jobs.map(({ job }) => job)} />}
        <Starters jobs={jobs.filter(({ job }) => running.has(job.name))} />
      </div>
      <div id="confirm" className="min-w-0">
        {children}
      </div>
    </div>
  );
}
