import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { PlanPreview } from "@/lib/protocol/plans";

/** What a redo does besides running its steps. */
export function RedoNotices({ preview, onInclude }: { preview: PlanPreview; onInclude?: () => void }): ReactNode {
  const t = useTranslations("plans");
  const separator = useTranslations("common")("listSeparator");
  const { job, downstream, downstreamJobs, steps } = preview;
  if (!steps.some(({ why }) => why === "redo")) return null;
  return (
    <>
      <Notice>{t("redoMarks")}</Notice>
      {!downstream && downstreamJobs.length > 0 && (
        <Notice
          tone="tone-amber"
          actions={onInclude && <Button onClick={onInclude}>{t("range.includeDownstream")}</Button>}
        >
          {t("staleDownstream", { job, jobs: downstreamJobs.join(separator) })}
        </Notice>
      )}
    </>
  );
}
