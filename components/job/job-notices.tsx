import { CircleDashed, CirclePause } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useHasRole } from "@/components/shell/reader";
import { useStageName } from "@/components/state/use-stage-name";
import { Byline, useFormatTime } from "@/components/time/time";
import { ActionButton } from "@/components/ui/action-button";
import { Notice } from "@/components/ui/notice";
import type { JobView } from "@/lib/jobs/views";
import { jobPath } from "@/lib/links";
import { PauseDialog, UnpauseButton } from "./pause-controls";
import { PendingChange } from "./pending-change";

/** What about this job waits for a person. */
export function JobNotices({ job }: { job: JobView }): ReactNode {
  const t = useTranslations();
  const stageName = useStageName();
  const formatTime = useFormatTime();
  const canAct = useHasRole("responder");
  const confirm = (
    <ActionButton variant="primary" action={() => callApi("POST", `${jobPath(job.name)}/confirm`, {})}>
      {t("job.unconfirmed.confirm")}
    </ActionButton>
  );
  return (
    <>
      {job.paused && (
        <Notice
          icon={CirclePause}
          title={t("job.pause.notice")}
          actions={
            canAct && (
              <>
                <PauseDialog job={job} />
                <UnpauseButton job={job.name} />
              </>
            )
          }
        >
          <p>{job.pause?.reason}</p>
          {job.pause?.until && <p>{t("job.pause.endsAt", { time: formatTime(job.pause.until) })}</p>}
          {job.pause && <Byline name={job.pause.by} at={job.pause.since} />}
        </Notice>
      )}
      {!job.confirmed && (
        <Notice tone="tone-blue" icon={CircleDashed} title={t("job.unconfirmed.title")} actions={canAct && confirm}>
          <p>{t("job.unconfirmed.body")}</p>
          <p className="font-medium">
            {job.stages.map(({ name, kind }) => `${stageName(name)} (${t(`states.kind.${kind}`)})`).join(" → ")}
          </p>
        </Notice>
      )}
      {job.pendingChange && <PendingChange job={job} pending={job.pendingChange} />}
    </>
  );
}
