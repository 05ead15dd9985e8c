import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { TextArea } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { jobPath } from "@/lib/protocol/links";
import { wordBreach } from "@/lib/protocol/word-measures";

export function Breaches(): ReactNode {
  const t = useTranslations();
  const { breaches = [] } = useDecisionPage().decision;
  return (
    breaches.length > 0 && (
      <ul className="tone-amber space-y-1 rounded-lg bg-tone-soft px-3 py-2 text-sm font-medium">
        {breaches.map((breach) => (
          <li key={breach.measure}>{wordBreach(t, breach)}</li>
        ))}
      </ul>
    )
  );
}

/** Stands in the checklist's place for a success outside its expected range. */
export function RangeReview(): ReactNode {
  const t = useTranslations("ranges.review");
  const { job } = useDecisionPage();
  const toJob = (text: ReactNode): ReactNode => (
    <Link href={jobPath(job.name)} className="underline">
      {text}
    </Link>
  );
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        <Breaches />
        <p className="text-sm">{t("lead")}</p>
        {useHasRole("responder") && (
          <div className="flex flex-wrap gap-2">
            <PeriodDialog
              trigger={<Button>{t("accept")}</Button>}
              title={t("accept")}
              description={t("acceptDescription")}
              path="/verifications"
            >
              <TextArea label={t("note")} name="note" />
            </PeriodDialog>
            <PeriodDialog
              danger
              trigger={<Button>{t("dispute")}</Button>}
              title={t("dispute")}
              description={t("disputeDescription")}
              path="/disputes"
            >
              <TextArea label={t("reason")} name="reason" required />
            </PeriodDialog>
          </div>
        )}
        <p className="text-xs text-muted">{t.rich("toRanges", { link: toJob })}</p>
      </div>
    </Card>
  );
}
