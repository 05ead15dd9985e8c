import { useTranslations } from "next-intl";
import { Fragment, type ReactNode } from "react";
import { ItemsEvidence } from "@/components/decision/items/item-evidence";
import { RunReason } from "@/components/decision/period-words";
import { ArtifactValue, EffectsValue, InputValue } from "@/components/decision/run-record";
import { UpstreamList } from "@/components/decision/upstream-list";
import { AgentStatus } from "@/components/jobs/agent-status";
import { NotepadValues } from "@/components/jobs/notepad-values";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { Fact, Mono, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { Ago, Time, useDuration } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { jobPath } from "@/lib/protocol/links";
import { isOwnWay } from "@/lib/protocol/orders";
import { mainRun } from "@/lib/protocol/periods";
import { itemKind } from "@/lib/rules/decision/checklist";

/** Says that the runs below are not all, where the period has very many. */
function OtherRuns(): ReactNode {
  const t = useTranslations("checklist.evidence");
  const { worked: count = 0, unended = 0 } = useDecisionPage().otherRuns ?? {};
  if (count === 0) return null;
  return <Fact label={t("otherRuns")}>{t(unended > 0 ? "moreRunsUnended" : "moreRuns", { count, unended })}</Fact>;
}

/** Whatever could still be at work: each run, and each order that went silent. */
function RunsEvidence(): ReactNode {
  const t = useTranslations();
  const { decision } = useDecisionPage();
  const runs = decision.runs.filter(({ status }) => status !== "refused");
  const silentOrders = decision.orders.filter(({ status }) => status === "unknown");
  return (
    <>
      {runs.length === 0 && <Fact label={t("checklist.evidence.run")}>{null}</Fact>}
      <OtherRuns />
      {runs.map(({ runId, status, exitCode, host, lastSeenAt }) => (
        <Fact key={runId} label={t("checklist.evidence.run")}>
          <span className="flex flex-wrap items-baseline gap-x-3">
            <span className="font-medium">{t(`states.runStatus.${status}`)}</span>
            {exitCode !== null && <span>{t("checklist.evidence.exitCode", { code: String(exitCode) })}</span>}
            <span>{t.rich("checklist.evidence.lastHeard", { ago: () => <Ago at={lastSeenAt} /> })}</span>
          </span>
          <span className="text-muted">
            <Mono>{host ? `${runId} @ ${host}` : runId}</Mono>
          </span>
        </Fact>
      ))}
      {silentOrders.map(({ id, via, claimedBy, endCause }) => (
        <Fact key={id} label={t("checklist.evidence.order")}>
          {endCause === "restored" || !isOwnWay(via)
            ? t(`resume.endCause.${endCause === "restored" ? endCause : "call_unanswered"}`)
            : t(`checklist.evidence.${via === "webhook" ? "silentWebhook" : "silentOrder"}`, {
                agent: claimedBy ?? "?",
              })}
        </Fact>
      ))}
    </>
  );
}

/** What each run that still counts said about one writing stage. */
function StageEvidence({ stage, saves }: { stage: string; saves: boolean }): ReactNode {
  const t = useTranslations();
  const runs = useDecisionPage().decision.runs.filter(({ replaced, status }) => !replaced && status !== "refused");
  if (runs.length === 0) return <Fact label={t("checklist.evidence.run")}>{null}</Fact>;
  return runs.map((run) => {
    const effects = run.effects.filter((effect) => effect.stage === stage);
    const progress = run.stages.find(({ name }) => name === stage)?.progress ?? "not_begun";
    return (
      <Fragment key={run.runId}>
        {(runs.length > 1 || effects.length === 0) && (
          <Fact label={t("checklist.evidence.stage")}>
            {t(`states.progress.${progress}`)} {runs.length > 1 && <Mono>({run.runId})</Mono>}
          </Fact>
        )}
        {saves && (
          <Fact label={t("decision.field.artifact")}>
            <ArtifactValue artifact={run.artifact} />
          </Fact>
        )}
        {(!saves || effects.length > 0) && (
          <Fact label={t("checklist.evidence.destination")}>
            <EffectsValue effects={effects} />
          </Fact>
        )}
      </Fragment>
    );
  });
}

function ItemFacts({ item }: { item: string }): ReactNode {
  const t = useTranslations("checklist.evidence");
  const sameWork = useTranslations("gate.sameWork");
  const restSafe = useTranslations("gate.restSafe");
  const notepad = useTranslations("notepad");
  const seesNotepad = useHasRole("responder");
  const duration = useDuration();
  const { decision, job, hasRunner } = useDecisionPage();
  const run = mainRun(decision);
  const say = useStatement();
  const found = itemKind(item, job);
  const jobSaid = run?.reason && (
    <Fact label={t("jobSaid")}>
      <span className="line-clamp-3">
        <RunReason run={run} />
      </span>
    </Fact>
  );

  const about = job.description && (
    <Fact label={t("about")}>
      <LinkedText text={job.description} />
    </Fact>
  );

  const settingsLink = (
    <Link href={`${jobPath(job.name)}?tab=settings`} className="link">
      {sameWork("link")}
    </Link>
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
          <Fact label={t(job.source ? "resumeWayInSource" : "resumeWay")}>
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
    case "upstream_ready":
      return (
        <>
          <Fact label={t("needs")}>
            <UpstreamList only={["skipped", "absent"]} />
          </Fact>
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
          <OtherRuns />
          <StageEvidence stage={found.stage} saves={found.kind === "saved"} />
          {!run?.finished.includes(found.stage) && jobSaid}
          {!pointsToIt && about}
        </>
      );
    }
    case "items":
    case "item":
    case "vanished":
      return <ItemsEvidence vanished stage={found.stage} />;
    case "rest_done":
      return (
        <>
          <ItemsEvidence stage={found.stage} />
          {jobSaid}
          {about}
        </>
      );
    case "rest_safe":
      return (
        <>
          {about}
          <Fact label={restSafe("label")}>{settingsLink}</Fact>
        </>
      );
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
          <Fact label={sameWork("label")}>{settingsLink}</Fact>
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
          {run?.resumeWhen && <Fact label={t("resumeWhen")}>{say(run.resumeWhen)}</Fact>}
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
