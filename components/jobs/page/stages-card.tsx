import type { ReactNode } from "react";
import { SaveKindsDialog } from "@/components/jobs/form/stage-kinds";
import { kindLooks } from "@/components/periods/stage-graph/looks";
import { StageGraph } from "@/components/periods/stage-graph/stage-graph";
import { isWordedInFull } from "@/components/jobs/stage-words";
import { useStagesSystem } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { Card } from "@/components/ui/card";
import { useTranslator } from "@/components/ui/preferences-context";
import type { JobPage } from "@/lib/protocol/jobs";

/** For a job whose stages are more than a short line of its own. */
export function StagesCard({ page: { job, source } }: { page: JobPage }): ReactNode {
  const t = useTranslator();
  const system = useStagesSystem(source);
  const canAct = useHasRole("responder");
  const { stages } = job;
  if (!system && isWordedInFull(stages)) return null;
  const isUndescribed = stages.every(({ kind, repeatSafe }) => kind === "save" && !repeatSafe);
  return (
    <Card title={t("jobForm.stages.title")} aside={canAct && <SaveKindsDialog job={job.name} />}>
      {system && isUndescribed && <p className="mb-3 text-sm text-muted">{t("graph.kinds.spare", { system })}</p>}
      <StageGraph label={t("jobForm.stages.title")} stages={stages} looksOf={(stage) => kindLooks(t, stage)} />
    </Card>
  );
}
