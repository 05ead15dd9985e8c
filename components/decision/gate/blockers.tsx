import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckAgain } from "@/components/decision/findings/probe-status";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { UpstreamList } from "@/components/decision/upstream-list";
import { useCapAmount } from "@/components/decision/use-cap-amount";
import { useItemWords } from "@/components/decision/use-item-words";
import { UnpauseButton } from "@/components/jobs/pause-controls";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useConnectors, useConnectorWords } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { Button, buttonClass } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useStatement } from "@/components/ui/use-statement";
import type { JobEvidence } from "@/lib/protocol/attempts";
import { jobPath } from "@/lib/protocol/links";
import { doubtsOf } from "@/lib/protocol/questions";
import type { Caps, Blocker } from "@/lib/rules/decision/types";
import { useApprovalRemedy } from "./use-approval-remedy";

function RaiseCapDialog({ cap }: { cap: keyof Caps }): ReactNode {
  const t = useTranslations("ways");
  const amount = useCapAmount();
  const { used, limit } = useDecisionPage().decision.caps[cap];
  return (
    <PeriodDialog
      trigger={<Button>{t("raiseCap.open")}</Button>}
      title={t("raiseCap.title")}
      description={t("raiseCap.description")}
      path="/cap-raises"
      body={({ to, reason }) => ({ cap, to: Number(to), reason })}
    >
      <TextField
        label={t(`raiseCap.${cap}`)}
        hint={t("raiseCap.usage", { used: amount(cap, used), limit: amount(cap, limit ?? 0) })}
        name="to"
        type="number"
        min={0}
        step={cap === "costUsd" ? "any" : 1}
        defaultValue={cap === "resumes" ? used + 1 : Math.ceil(used * 2)}
        required
      />
      <TextArea label={t("reason")} name="reason" required />
    </PeriodDialog>
  );
}

/** Which answer each finding contradicts, and what lifts that. */
function Disagreements(): ReactNode {
  const t = useTranslations();
  const wordsOf = useItemWords();
  const stageName = useStageName();
  const { decision } = useDecisionPage();
  const { gate, checklist } = decision;
  const found = gate.disagreements.map(({ item, probe, result }) => {
    const doubts = doubtsOf(decision, item);
    if (doubts) {
      const line = t("batch.contradicted", { count: doubts.contradicted, stage: stageName(doubts.stage) });
      return { line, lift: t("probes.disagrees.liftAnswer") };
    }
    const answer = checklist.find((entry) => entry.item === item)?.answer;
    const about = { item: wordsOf(item).short, finding: t(`probes.finding.${probe}.${result}`) };
    const line = answer
      ? t("probes.disagrees.answer", { ...about, answer: t(`checklist.answer.${answer}`) })
      : t("probes.disagrees.record", about);
    return { line, lift: t(answer ? "probes.disagrees.liftAnswer" : "probes.disagrees.liftRecord") };
  });
  return (
    <>
      {[...new Set(found.map(({ line }) => line))].map((line) => (
        <p key={line}>{line}</p>
      ))}
      {[...new Set(found.map(({ lift }) => lift))].map((lift) => (
        <p key={lift}>{lift}</p>
      ))}
    </>
  );
}

interface Remedy {
  title?: string;
  words: ReactNode;
  control?: ReactNode;
}

/** Each thing that holds a resume back whatever the answers are, with what would lift it. */
export function Blockers(): ReactNode {
  const t = useTranslations("gate");
  const { decision, job, source } = useDecisionPage();
  const { action, blockers } = decision.gate;
  const canAct = useHasRole("responder");
  const isLead = useHasRole("lead");
  const approvalRemedy = useApprovalRemedy();
  const system = decision.system ?? "";
  const outOfScope = useConnectorWords()(useConnectors()(job.resumeWay)?.resume?.outOfScope) ?? t("lift.outOfScope");

  const cannotResume = (source?.evidence.job as Partial<JobEvidence> | null | undefined)?.cannotResume;
  const [word, ofSource] = [useStatement(), useTranslations("attempts")];

  const capRemedy = (cap: keyof Caps): Remedy => ({
    words: t("lift.cap"),
    control: isLead && <RaiseCapDialog cap={cap} />,
  });
  const notepadLink = (
    <Link href={`${jobPath(job.name)}?tab=notepad`} className={buttonClass()}>
      {t("lift.openNotepad")}
    </Link>
  );
  const remedies: Record<Blocker["code"], Remedy> = {
    paused: { words: t("lift.paused"), control: canAct && <UnpauseButton job={job.name} /> },
    upstream_not_done: {
      words: (
        <>
          <UpstreamList only={["stopped", "recovering", "under_way"]} />
          <p>{t("lift.upstream")}</p>
        </>
      ),
    },
    cap_resumes: capRemedy("resumes"),
    cap_duration: capRemedy("durationSeconds"),
    cap_cost: capRemedy("costUsd"),
    needs_approval: approvalRemedy,
    handoff_open: { words: t("lift.handoff") },
    probe_disagrees: { words: <Disagreements />, control: <CheckAgain /> },
    source_down: { words: t("lift.source") },
    notepad_restored: { words: t("lift.notepad"), control: notepadLink },
    retry_pending: { words: t("lift.retry", { system }) },
    delivery_queued: { words: t("lift.queued") },
    only_whole_job: { words: outOfScope },
    only_failed_stage: { words: outOfScope },
    not_offered: cannotResume
      ? { title: ofSource("cannotResume", { system }), words: word(cannotResume) }
      : { words: outOfScope },
  };

  if (action !== "locked" || blockers.length === 0) return null;
  return (
    <div className="space-y-2 border-t border-line p-4">
      {blockers.map(({ code }) => {
        const { title = t(`blocker.${code}`, { system }), words, control } = remedies[code];
        return (
          <Notice key={code} tone="tone-amber" icon={Lock} title={title} actions={control}>
            {words}
          </Notice>
        );
      })}
    </div>
  );
}
