import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckAgain } from "@/components/decision/findings/check-again";
import { UnpauseButton } from "@/components/jobs/pause-controls";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/reader";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { jobPath } from "@/lib/protocol/links";
import type { Blocker, Caps } from "@/lib/rules/decision/types";
import { Disagreements } from "./disagreements";
import { RaiseCapDialog } from "./raise-cap-dialog";
import { useApprovalLift } from "./use-approval-lift";

interface Lift {
  words: ReactNode;
  control?: ReactNode;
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
  const lifts: Record<Blocker["code"], Lift> = {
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
        const { words, control } = lifts[code];
        return (
          <Notice key={code} tone="tone-amber" icon={Lock} title={t(`blocker.${code}`)} actions={control}>
            {words}
          </Notice>
        );
      })}
    </div>
  );
}
