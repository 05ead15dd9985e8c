import { ClipboardCheck, Lock, Play, SkipForward } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { FindingSummary } from "@/components/decision/findings/finding-list";
import { Badge } from "@/components/ui/badge";
import { useTranslator } from "@/components/ui/preferences-context";
import type { JobView } from "@/lib/protocol/jobs";
import { decisionPath, planPath } from "@/lib/protocol/links";
import type { PreviewStep } from "@/lib/protocol/plans";
import { extentOf, wordResume } from "@/lib/protocol/resume-words";
import { StepLink, StepList } from "./step-list";
import { useBlockerWords } from "./use-blocker-words";

const ACTIONS = ["run", "needs_checklist", "skip"] as const;

const LOOKS = {
  run: { tone: "tone-blue", icon: Play },
  needs_checklist: { tone: "tone-amber", icon: ClipboardCheck },
  skip: { tone: "tone-gray", icon: SkipForward, hollow: true },
} as const;

function rank({ action, why, blockers }: PreviewStep): number {
  if (action === "needs_checklist" || why === "in_other_plan") return 0;
  if (why === "upstream_stopped" || blockers.length > 0) return 1;
  return action === "run" ? 2 : 3;
}

function StepFacts({ step, job }: { step: PreviewStep; job: JobView | undefined }): ReactNode {
  const t = useTranslations("plans");
  const all = useTranslator();
  const blockerWords = useBlockerWords();
  const { action, why, run, reused, waitsFor, planId, blockers, findings } = step;
  // What is said of processes and of the host's uptime is the same for every step, and is on the period's page.
  const details = new Set(
    findings.flatMap(({ probe, detail }) => (detail && probe !== "process" && probe !== "host_up" ? detail : [])),
  );
  return (
    <>
      <span className="text-muted">
        {t(`why.${why}`)}{" "}
        {reused.length > 0 &&
          run.length > 0 &&
          wordResume(all, "plans.steps.fromStage", extentOf({ stages: job?.stages ?? [], run }))}
      </span>
      {action === "needs_checklist" && (
        <StepLink href={decisionPath(step.job, step.period)}>{t("steps.openChecklist")}</StepLink>
      )}
      {waitsFor && (
        <StepLink href={decisionPath(waitsFor.job, waitsFor.period)}>{t("steps.openPeriod", waitsFor)}</StepLink>
      )}
      {planId && <StepLink href={planPath(planId)}>{t("steps.openPlan")}</StepLink>}
      {blockers.map((code) => (
        <p key={code} className="tone-amber flex w-full gap-1.5 font-medium text-tone">
          <Lock className="mt-0.5" />
          <span>
            {blockerWords(code, job)} {t(code === "needs_approval" ? "steps.waitsHere" : "steps.stopsHere")}
          </span>
        </p>
      ))}
      {findings.length > 0 && (
        <p className="flex w-full flex-wrap items-center gap-1.5 text-xs text-muted *:whitespace-normal">
          {t("steps.onHost")}
          <FindingSummary findings={findings} />
          {[...details].map((detail) => (
            <span key={detail} className="wrap-anywhere">
              {detail}
            </span>
          ))}
        </p>
      )}
    </>
  );
}

/** What a plan would do at each step, and why. */
export function PreviewSteps({ steps, jobs }: { steps: PreviewStep[]; jobs: JobView[] }): ReactNode {
  const t = useTranslations("plans.action");
  return (
    <StepList
      {...{ steps, jobs, rank }}
      badge={({ action }) => <Badge {...LOOKS[action]}>{t(action)}</Badge>}
      tallies={ACTIONS.map((action) => [t(action), steps.filter((step) => step.action === action).length])}
    >
      {(step) => <StepFacts step={step} job={jobs.find(({ name }) => name === step.job)} />}
    </StepList>
  );
}
