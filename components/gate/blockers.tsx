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
import type { Blocker } from "@/lib/decision/types";
import { jobPath } from "@/lib/links";
import { RaiseCapDialog } from "./raise-cap-dialog";

const CAP_OF_BLOCKER = { cap_resumes: "resumes", cap_duration: "durationSeconds", cap_cost: "costUsd" } as const;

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

  function liftOf(code: Blocker["code"]): Lift {
    if (code === "needs_approval") return approvalLift;
    if (code === "probe_disagrees") return { words: <Disagreements />, control: <CheckAgain /> };
    if (code === "source_down") return { words: t("lift.source") };
    if (code === "only_whole_job") return { words: t("lift.wholeJob") };
    if (code === "only_failed_stage") return { words: t("lift.failedStage") };
    if (code === "handoff_open") return { words: t("lift.handoff") };
    if (code === "paused") return { words: t("lift.paused"), control: canAct && <UnpauseButton job={job.name} /> };
    return { words: t("lift.cap"), control: isLead && <RaiseCapDialog cap={CAP_OF_BLOCKER[code]} /> };
  }

  if (action !== "locked" || blockers.length === 0) return null;
  return (
    <div className="space-y-2 border-t border-line p-4">
      {blockers.map(({ code }) => {
        const { words, control } = liftOf(code);
        return (
          <Notice key={code} tone="tone-amber" icon={Lock} title={t(`blocker.${code}`)} actions={control}>
            {words}
          </Notice>
        );
      })}
    </div>
  );
}
