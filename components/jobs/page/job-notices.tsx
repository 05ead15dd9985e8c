import { CircleDashed, CirclePause, ClockAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useClockGap } from "@/components/health/part-row";
import { PauseDialog, UnpauseButton } from "@/components/jobs/pause-controls";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { Byline, useFormatTime } from "@/components/ui/time";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { PendingChange } from "./pending-change";

/** What about this job waits for a person. */
export function JobNotices({ job }: { job: JobView }): ReactNode {
  const t = useTranslations();
  const stageName = useStageName();
  const formatTime = useFormatTime();
  const clockGap = useClockGap();
  const offHosts = job.hosts.filter(({ clockAheadSeconds }) => clockAheadSeconds);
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
      {offHosts.length > 0 && (
        <Notice tone="tone-amber" icon={ClockAlert} title={t("health.clock.title")}>
          {offHosts.map(({ key, name, seenAt, clockAheadSeconds }) => (
            <p key={key}>
              {clockGap(name, clockAheadSeconds ?? 0)}{" "}
              <span className="text-muted">{t("health.clock.measured", { time: formatTime(seenAt) })}</span>
            </p>
          ))}
          <p>{t("health.meaning.clock.error")}</p>
        </Notice>
      )}
      {job.pendingChange && <PendingChange job={job} pending={job.pendingChange} />}
    </>
  );
}
