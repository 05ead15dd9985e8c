import { Archive, ArchiveRestore, CalendarClock, CircleDashed, CirclePause, ClockAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useClockGap } from "@/components/health/part-row";
import { PauseDialog, UnpauseButton } from "@/components/jobs/pause-controls";
import { StageWords } from "@/components/jobs/stage-words";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { Byline, useFormatTime } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { DeleteDialog } from "./life-dialogs";
import { PendingChange } from "./pending-change";

const unarchive = (job: string): Promise<unknown> => callApi("POST", `${jobPath(job)}/unarchive`, {});

interface Props {
  job: JobView;
  /** Its source's last sync had it. */
  isInSource: boolean;
}

function ArchiveNotice({ job: { name, archive }, isInSource }: Props): ReactNode {
  const t = useTranslations("jobLife.archived");
  const [canAct, isAdmin] = [useHasRole("responder"), useHasRole("admin")];
  if (!archive) return null;
  const actions = canAct && (
    <>
      <ActionButton icon={ArchiveRestore} action={() => unarchive(name)}>
        {t("unarchive")}
      </ActionButton>
      {isAdmin && <DeleteDialog job={name} isInSource={isInSource} />}
    </>
  );
  return (
    <Notice icon={Archive} title={t("title")} actions={actions}>
      <p className="wrap-anywhere">{archive.reason}</p>
      <p className="text-muted">{t("body")}</p>
      <Byline name={archive.by} at={archive.at} />
    </Notice>
  );
}

function ReturnedNotice({ job: { name, returned } }: { job: JobView }): ReactNode {
  const t = useTranslations("jobLife.returned");
  const formatTime = useFormatTime();
  const canAct = useHasRole("responder");
  if (!returned) return null;
  const keep = <ActionButton action={() => unarchive(name)}>{t("keep")}</ActionButton>;
  return (
    <Notice tone="tone-amber" icon={ArchiveRestore} title={t("title")} actions={canAct && keep}>
      <p>{t("body", { time: formatTime(returned.returnedAt) })}</p>
      <p className="wrap-anywhere text-muted">
        {t("archivedBy", { name: returned.by, time: formatTime(returned.at), reason: returned.reason })}
      </p>
    </Notice>
  );
}

function PlannedPauseNotice({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("job.pause.planned");
  const formatTime = useFormatTime();
  const canAct = useHasRole("responder");
  const { name, plannedPause } = job;
  if (!plannedPause) return null;
  const { from, until, by, reason } = plannedPause;
  const actions = canAct && (
    <>
      <PauseDialog job={job} pause={plannedPause} />
      <ActionButton action={() => callApi("DELETE", `${jobPath(name)}/planned-pause`)}>{t("cancel")}</ActionButton>
    </>
  );
  return (
    <Notice icon={CalendarClock} title={t("title")} actions={actions}>
      <p>
        {until
          ? t("between", { from: formatTime(from), until: formatTime(until) })
          : t("from", { from: formatTime(from) })}
      </p>
      <p className="wrap-anywhere">{reason}</p>
      <p className="text-xs text-muted">{t("by", { name: by })}</p>
    </Notice>
  );
}

/** What about this job waits for a person. */
export function JobNotices({ job, isInSource }: Props): ReactNode {
  const t = useTranslations();
  const formatTime = useFormatTime();
  const word = useStatement();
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
      <ArchiveNotice job={job} isInSource={isInSource} />
      <ReturnedNotice job={job} />
      {job.paused && (
        <Notice
          icon={CirclePause}
          title={t("job.pause.notice")}
          actions={
            canAct && (
              <>
                <PauseDialog job={job} pause={job.pause} />
                <UnpauseButton job={job.name} />
              </>
            )
          }
        >
          <p>{word(job.pause?.reasonStatement ?? job.pause?.reason ?? "")}</p>
          {job.pause?.until && <p>{t("job.pause.endsAt", { time: formatTime(job.pause.until) })}</p>}
          {job.pause && <Byline name={job.pause.by} at={job.pause.since} />}
        </Notice>
      )}
      <PlannedPauseNotice job={job} />
      {!job.confirmed && !job.archive && (
        <Notice tone="tone-blue" icon={CircleDashed} title={t("job.unconfirmed.title")} actions={canAct && confirm}>
          <p>{t("job.unconfirmed.body")}</p>
          <p className="font-medium">
            <StageWords stages={job.stages} />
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
