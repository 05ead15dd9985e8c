import { CheckCheck, Forward, Hand, Lock, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CloseDialog } from "@/components/decision/actions/close-dialog";
import { HandoffDialog } from "@/components/decision/actions/handoff-dialog";
import { beyondItsSystem } from "@/components/decision/beyond-its-system";
import { oneStepStart } from "@/components/decision/one-step-start";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { useHasRole } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { Blockers } from "./blockers";
import { GateWords } from "./gate-words";

const MAIN_BUTTON = {
  variant: "primary",
  size: "large",
  "aria-describedby": "gate-words",
  className: "max-sm:w-full",
} as const;

function GateButton({ onResume }: { onResume: () => void }): ReactNode {
  const t = useTranslations("gate");
  const stageName = useStageName();
  const page = useDecisionPage();
  const { gate, handoffs } = page.decision;
  const canAct = useHasRole("responder");

  if (canAct && gate.action === "close") {
    return (
      <CloseDialog
        as="done"
        trigger={
          <Button {...MAIN_BUTTON}>
            <CheckCheck />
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
          <Button {...MAIN_BUTTON}>
            <Forward />
            {t("handOff")}
          </Button>
        }
      />
    );
  }
  if (beyondItsSystem(gate)) {
    const trigger = (
      <Button {...MAIN_BUTTON}>
        <Hand />
        {t("byHand.close")}
      </Button>
    );
    return canAct && <CloseDialog as="by_hand" trigger={trigger} />;
  }
  const oneStep = oneStepStart(page);
  const unlocked = canAct && (gate.action === "resume" || oneStep !== null);
  const stage = gate.fromStage ?? gate.readyFrom ?? oneStep;
  return (
    <Button {...MAIN_BUTTON} disabled={!unlocked} onClick={onResume}>
      {unlocked ? <Play /> : <Lock />}
      {stage ? t("resumeFrom", { stage: stageName(stage) }) : t("resume")}
    </Button>
  );
}

/** The checklist's foot: the one thing that the answers allow, or what it waits for. It stays in view. */
export function GatePanel({ onResume }: { onResume: () => void }): ReactNode {
  return (
    <>
      <Blockers />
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
