import { CheckCheck, Forward, Hand, Lock, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CloseDialog } from "@/components/decision/actions/close-dialog";
import { HandoffDialog } from "@/components/decision/actions/handoff-dialog";
import { LeaveOutOffers } from "@/components/decision/items/leave-out";
import { answerCounts, continuesWith } from "@/components/decision/items/stage-items";
import { gateRecoversChain, mustFinishByHand, oneStepStart, plannedRun } from "@/components/decision/resume-ways";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { RecoverChainLink } from "@/components/periods/plan-links";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordFew, wordStages } from "@/lib/i18n/word-stages";
import { questionsOf } from "@/lib/protocol/questions";
import { extentOf, wordResume } from "@/lib/protocol/resume-words";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { Blockers } from "./blockers";

/** The panel stays in view, so it must stay small however many questions there are. */
const MOST_NAMED = 8;
const MOST_LINES = 3;

function Words({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <>
      <p className="font-semibold">{title}</p>
      {lines.map((line) => (
        <p key={line} className="text-muted">
          {line}
        </p>
      ))}
    </>
  );
}

function GateWords(): ReactNode {
  const t = useTranslations("gate");
  const all = useTranslator();
  const chains = useTranslations("chains.stop");
  const stageName = useStageName();
  const wordsOf = useItemWords();
  const page = useDecisionPage();
  const { gate, stages, approval, repeatStages, handoffs, waitingJobs } = page.decision;
  const few = (lines: string[]): string[] =>
    lines.length > MOST_LINES + 1
      ? [...lines.slice(0, MOST_LINES), all("graph.moreCauses", { count: lines.length - MOST_LINES })]
      : lines;

  if (oneStepStart(page)) return <Words title={t("oneStep.title")} lines={[t("oneStep.body")]} />;
  if (gate.action === "resume") {
    const continues = continuesWith(page, gate.run) !== null;
    const inLine = isLine(stages) && !extentOf({ stages, run: gate.run }).run;
    const stage = stageName(gate.fromStage ?? "");
    const others = stages.length - gate.run.length;
    const lines = continues || inLine ? [t(continues ? "ready.continues" : "ready.body", { stage })] : [];
    if (!inLine) lines.push(all("graph.resume.ready", { stages: wordStages(all, gate.run), others }));
    if (repeatStages.length > 0) lines.push(t("ready.repeats", { stages: wordStages(all, repeatStages, MOST_NAMED) }));
    if (approval) lines.push(t("ready.approved", { name: approval.by.name }));
    if (gateRecoversChain(page)) lines.push(chains("aloneLeaves", { count: waitingJobs.length }));
    return <Words title={t(continues ? "ready.toContinue" : "ready.title")} lines={lines} />;
  }
  if (gate.action === "close") return <Words title={t("allDone.title")} lines={[t("allDone.body")]} />;
  if (gate.action === "hand_off") {
    const lines = few(
      gate.handOffCauses.map(({ code, item }) => t(`handOffCause.${code}`, { item: wordsOf(item).short })),
    );
    if (handoffs.some(({ status }) => status === "open")) lines.push(t("blocker.handoff_open"));
    return <Words title={t("unsafe")} lines={lines} />;
  }

  if (mustFinishByHand(gate)) return <Words title={t("byHand.title")} lines={[t("byHand.body")]} />;

  const waiting = questionsOf(page.decision).filter(({ item }) => gate.waitingFor.includes(item));
  const unanswered = waiting.filter(({ answer }) => !answer).map(({ item }) => wordsOf(item).short);
  const lines = waiting.filter(({ answer }) => answer).map(({ item }) => wordsOf(item).ifNo);
  if (unanswered.length > 0) {
    const { answered, total } = answerCounts(page.decision);
    return (
      <Words
        title={t("waiting", { count: total - answered })}
        lines={[
          t("toConfirm", { items: wordFew(all, unanswered, unanswered.length > MOST_NAMED ? 2 : MOST_NAMED) }),
          ...lines,
        ]}
      />
    );
  }
  if (lines.length > 0) return <Words title={t("answeredNo")} lines={lines} />;
  const blockers = gate.blockers.map(({ code }) => t(`blocker.${code}`, { system: page.decision.system ?? "" }));
  return <Words title={t("blocked")} lines={[blockers.join(" ")]} />;
}

const MAIN_BUTTON = {
  variant: "primary",
  size: "large",
  "aria-describedby": "gate-words",
  className: "wrap-anywhere max-sm:w-full",
} as const;

function GateButton({ onResume }: { onResume: () => void }): ReactNode {
  const t = useTranslations("gate");
  const all = useTranslator();
  const page = useDecisionPage();
  const { job, period, gate, stages, handoffs } = page.decision;
  const canAct = useHasRole("responder");

  if (canAct && gate.action === "close") {
    return (
      <CloseDialog
        as="done"
        trigger={
          <Button icon={CheckCheck} {...MAIN_BUTTON}>
            {t("close")}
          </Button>
        }
      />
    );
  }
  if (canAct && gate.action === "hand_off" && !handoffs.some(({ status }) => status === "open")) {
    return (
      <HandoffDialog
        trigger={
          <Button icon={Forward} {...MAIN_BUTTON}>
            {t("handOff")}
          </Button>
        }
      />
    );
  }
  if (mustFinishByHand(gate)) {
    const trigger = (
      <Button icon={Hand} {...MAIN_BUTTON}>
        {t("byHand.close")}
      </Button>
    );
    return canAct && <CloseDialog as="by_hand" trigger={trigger} />;
  }
  const oneStep = oneStepStart(page);
  const unlocked = canAct && (gate.action === "resume" || oneStep !== null);
  const run = plannedRun(page);
  const count = continuesWith(page, run);
  const resume = run.length > 0 ? wordResume(all, "gate.resumeFrom", extentOf({ stages, run })) : t("resume");
  const chain = gateRecoversChain(page);
  return (
    <div className="flex max-w-full flex-wrap gap-2 max-sm:w-full">
      {chain && <RecoverChainLink job={job} period={period} variant="primary" size="large" className="max-sm:w-full" />}
      <Button {...MAIN_BUTTON} variant={chain ? "plain" : "primary"} disabled={!unlocked} onClick={onResume}>
        {unlocked ? <Play /> : <Lock />}
        {count ? t("continueWith", { count }) : resume}
      </Button>
    </div>
  );
}

/** The checklist's foot: the one thing that the answers allow, or what it waits for. It stays in view. */
export function GatePanel({ onResume }: { onResume: () => void }): ReactNode {
  return (
    <>
      <Blockers />
      <LeaveOutOffers />
      <div
        data-gate
        tabIndex={-1}
        className="bottom-0 flex flex-wrap items-center gap-x-4 gap-y-2 rounded-b-xl border-t border-line bg-canvas px-4 py-3 outline-none [@media(height>30rem)]:sm:sticky"
      >
        <div id="gate-words" aria-live="polite" className="min-w-0 flex-1 basis-64 text-sm">
          <GateWords />
        </div>
        <GateButton onResume={onResume} />
      </div>
    </>
  );
}
