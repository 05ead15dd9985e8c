import { CalendarRange, CalendarX2, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { downstreamOf } from "@/components/periods/chain/relatives";
import { PlanLines } from "@/components/periods/plan-line";
import { BackfillMissedLink, NewPlanLink } from "@/components/periods/plan-links";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { JobPage } from "@/lib/protocol/jobs";
import { isCron } from "@/lib/rules/schedule/types";

/** The range that a backfill's preview opens with. The person changes it there. */
const STARTING_PERIODS = 7;

export function RunLinks({ page: { job, periods } }: { page: JobPage }): ReactNode {
  const t = useTranslations("chains.action");
  const latest = periods.slice(0, STARTING_PERIODS);
  const range = { from: latest.at(-1)?.period, to: latest[0]?.period };
  return (
    <>
      <NewPlanLink request={{ job: job.name }} icon={Play}>
        {t("runNow")}
      </NewPlanLink>
      {isCron(job.schedule) && (
        <NewPlanLink request={{ job: job.name, ...range }} icon={CalendarRange}>
          {t("backfill")}
        </NewPlanLink>
      )}
    </>
  );
}

export function MissedNotice({ page: { job, missed, chain } }: { page: JobPage }): ReactNode {
  const t = useTranslations("chains.job");
  if (!missed) return null;
  const downstream = downstreamOf(chain).length > 0;
  return (
    <Notice
      tone="tone-violet"
      icon={CalendarX2}
      title={t("missed", { ...missed })}
      actions={<BackfillMissedLink job={job.name} missed={missed} downstream={downstream} variant="primary" />}
    >
      {t("missedBody")}
    </Notice>
  );
}

export function RecentPlans({ page: { plans } }: { page: JobPage }): ReactNode {
  const t = useTranslations("chains.plan");
  if (plans.length === 0) return null;
  const all = (
    <Link href="/plans" className="link text-sm">
      {t("all")}
    </Link>
  );
  return (
    <Card flush title={t("list")} aside={all}>
      <PlanLines plans={plans} className="border-t border-line" />
    </Card>
  );
}
