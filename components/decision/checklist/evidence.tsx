import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { InputValue } from "@/components/decision/run-values";
import { AgentStatus } from "@/components/jobs/agent-status";
import { NotepadValues } from "@/components/jobs/notepad-values";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { mainRun, useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/reader";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { Ago, Time } from "@/components/ui/time";
import { useDuration } from "@/components/ui/use-duration";
import { jobPath } from "@/lib/protocol/links";
import { itemKind } from "@/lib/rules/decision/item-kind";
import { RunsEvidence, StageEvidence } from "./run-evidence";

function ItemFacts({ item }: { item: string }): ReactNode {
  const t = useTranslations("checklist.evidence");
  const sameWork = useTranslations("gate.sameWork");
  const notepad = useTranslations("notepad");
  const seesNotepad = useHasRole("responder");
  const duration = useDuration();
  const { decision, job, hasRunner } = useDecisionPage();
  const run = mainRun(decision);
  const found = itemKind(item, job);
  const jobSaid = run?.reason && (
    <Fact label={t("jobSaid")}>
      <span className="line-clamp-3">{run.reason}</span>
    </Fact>
  );

  const about = job.description && (
    <Fact label={t("about")}>
      <LinkedText text={job.description} />
    </Fact>
  );

  switch (found.kind) {
    case "was_due":
      return (
        <>
          <Fact label={t("dueAt")}>{decision.dueAt && <Time at={decision.dueAt} />}</Fact>
          <Fact label={t("schedule")}>
            <ScheduleWords schedule={job.schedule} />
          </Fact>
          <Fact label={t("grace")}>{duration(job.graceSeconds)}</Fact>
        </>
      );
    case "host_ready":
      return (
        <>
          <Fact label={t("resumeWay")}>
            <AgentStatus job={job} hasRunner={hasRunner} />
          </Fact>
          <RunsEvidence />
          {about}
        </>
      );
    case "not_running":
      return <RunsEvidence />;
    case "input_ready":
      return (
        <>
          <Fact label={t("input")}>{run && <InputValue input={run.input} />}</Fact>
          {jobSaid}
          {about}
        </>
      );
    case "saved":
    case "sent": {
      const pointsToIt =
        found.kind === "saved"
          ? run?.artifact.location
          : run?.effects.some(({ stage, ref }) => stage === found.stage && ref);
      return (
        <>
          <StageEvidence stage={found.stage} saves={found.kind === "saved"} />
          {!run?.finished.includes(found.stage) && jobSaid}
          {!pointsToIt && about}
        </>
      );
    }
    case "notepad_agrees":
      if (!seesNotepad) return <Fact label={t("notepadNow")}>{notepad("forResponders")}</Fact>;
      return (
        <>
          <Fact label={t("notepadNow")}>{job.notepad && <NotepadValues notepad={job.notepad} />}</Fact>
          {run?.notepad && (
            <Fact label={t("notepadOfRun")}>
              <NotepadValues notepad={run.notepad} />
            </Fact>
          )}
          <Fact label={t("notepadChanges")}>
            <Link href={`${jobPath(job.name)}?tab=notepad`} className="link">
              {t("seeNotepad")}
            </Link>
          </Fact>
        </>
      );
    case "newer_safe":
      return (
        <>
          <Fact label={t("writesTo")}>{run?.artifact.location}</Fact>
          <Fact label={t("laterPeriods")}>
            <Link href={jobPath(job.name)} className="link">
              {t("seeJob")}
            </Link>
          </Fact>
        </>
      );
    case "same_work":
      return (
        <>
          <Fact label={t("period")}>{decision.period}</Fact>
          {decision.dueAt && (
            <Fact label={t("dueAt")}>
              <Time at={decision.dueAt} />
            </Fact>
          )}
          {about}
          <Fact label={sameWork("label")}>
            <Link href={`${jobPath(job.name)}?tab=settings`} className="link">
              {sameWork("link")}
            </Link>
          </Fact>
        </>
      );
    case "resend_allowed":
      return (
        <>
          <Fact label={t("period")}>{decision.period}</Fact>
          <Fact label={t("stopped")}>
            <Ago at={decision.since} />
          </Fact>
          {run?.nextOwner && <Fact label={t("owner")}>{run.nextOwner}</Fact>}
          {run?.resumeWhen && <Fact label={t("resumeWhen")}>{run.resumeWhen}</Fact>}
        </>
      );
    case "custom":
      return <Fact label={t("period")}>{decision.period}</Fact>;
  }
}

/** The recorded facts that bear on one question. */
export function Evidence({ item }: { item: string }): ReactNode {
  return (
    <Facts className="rounded-lg bg-sunken px-3 py-2.5">
      <ItemFacts item={item} />
    </Facts>
  );
}
