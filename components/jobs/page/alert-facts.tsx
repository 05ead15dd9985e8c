import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { useDuration } from "@/components/ui/use-duration";
import type { JobView } from "@/lib/protocol/jobs";

export function AlertFacts({ job: { alerts, alertAfter, lateSeconds, tags } }: { job: JobView }): ReactNode {
  const t = useTranslations();
  const duration = useDuration();
  return (
    <Card title={t("jobForm.alerts.title")}>
      <Facts>
        <Fact label={t("jobForm.alerts.way.label")}>{t(`jobForm.alerts.way.${alerts}`)}</Fact>
        {alertAfter > 1 && <Fact label={t("job.alertAfter")}>{t("job.stopsInARow", { count: alertAfter })}</Fact>}
        {lateSeconds > 0 && <Fact label={t("job.lateBy")}>{duration(lateSeconds)}</Fact>}
        {tags.length > 0 && <Fact label={t("jobForm.alerts.tags")}>{tags.join(", ")}</Fact>}
      </Facts>
    </Card>
  );
}
