import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useDecisionPage, versionedKey } from "@/components/decision/decision-context";
import { UnpauseButton } from "@/components/job/pause-controls";
import { CheckAgain } from "@/components/probes/check-again";
import { Disagreements } from "@/components/probes/disagreements";
import { useHasRole, useReader } from "@/components/shell/reader";
import { ActionButton } from "@/components/ui/action-button";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { Caps } from "@/lib/decision/types";
import { jobPath } from "@/lib/links";
import { RaiseCapDialog } from "./raise-cap-dialog";

interface Lift {
  words: ReactNode;
  control?: ReactNode;
}

function useApprovalLift(): Lift {
  const t = useTranslations("gate.lift");
  const reader = useReader();
  const isLead = useHasRole("lead");
  const { decision, job, otherLeadExists } = useDecisionPage();
  const answeredHere = decision.checklist.some(({ answer, given }) => answer && given?.by.id === reader.id);

  if (!decision.gate.readyFrom) return { words: t("approvalLater") };
  if (isLead && !answeredHere) {
    const approve = (): Promise<unknown> => callApi("POST", "/approvals", versionedKey(decision));
    return {
      words: t("approvalYours"),
      control: (
        <ActionButton variant="primary" action={approve}>
          {t("approve")}
        </ActionButton>
      ),
    };
  }
  if (otherLeadExists) return { words: t("approvalAsk") };
  const settings = (
    <Link href={`${jobPath(job.name)}?tab=settings`} className={buttonClass()}>
      {t("jobSettings")}
    </Link>
  );
  return { words: t("approvalAlone"), control: isLead && settings };
}

/** Each thing that holds a resume back whatever the answers are, with what would lift it. */
export function Blockers(): ReactNode {
  const t = useTranslations("gate");
  const { decision, job } = useDecisionPage();
  const { action, blockers } = decision.gate;
  const canAct = useHasRole("responder");
  const isLead = useHasRole("lead");
  const approvalLift = useApprovalLift();

  const capLift = (cap: keyof Caps): Lift => ({
    words: t("lift.cap"),
    control: isLead && <RaiseCapDialog cap={cap} />,
  });
  const notepadLink = (
    <Link href={`${jobPath(job.name)}?tab=notepad`} className={buttonClass()}>
      {t("lift.openNotepad")}
    </Link>
  );
  const lifts = {
    paused: { words: t("lift.paused"), control: canAct && <UnpauseButton job={job.name} /> },
    cap_resumes: capLift("resumes"),
    cap_duration: capLift("durationSeconds"),
    cap_cost: capLift("costUsd"),
    needs_approval: approvalLift,
    handoff_open: { words: t("lift.handoff") },
    probe_disagrees: { words: <Disagreements />, control: <CheckAgain /> },
    source_down: { words: t("lift.source") },
    notepad_restored: { words: t("lift.notepad"), control: notepadLink },
    retry_pending: { words: t("lift.retry") },
    delivery_queued: { words: t("lift.queued") },
    only_whole_job: { words: t("lift.wholeJob") },
    only_failed_stage: { words: t("lift.failedStage") },
  };

  if (action !== "locked" || blockers.length === 0) return null;
  return (
    <div className="space-y-2 border-t border-line p-4">
      {blockers.map(({ code }) => {
        const { words, control }: Lift = lifts[code];
        return (
          <Notice key={code} tone="tone-amber" icon={Lock} title={t(`blocker.${code}`)} actions={control}>
            {words}
          </Notice>
        );
      })}
    </div>
  );
}
