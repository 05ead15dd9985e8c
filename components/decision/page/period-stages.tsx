import { clsx } from "clsx";
import { Check, LoaderCircle, Minus, Recycle, X } from "lucide-react";
import type { ReactNode } from "react";
import { plannedRun } from "@/components/decision/resume-ways";
import { useDecisionPage } from "@/components/periods/decision-context";
import { leftAloneLook, progressLook, willRunLook, type LooksOf } from "@/components/periods/stage-graph/looks";
import { StageGraph } from "@/components/periods/stage-graph/stage-graph";
import { useStageName } from "@/components/periods/stages";
import { useTranslator } from "@/components/ui/preferences-context";
import { stopStage } from "@/lib/rules/decision/stage-marks";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";

const MARKS: Record<StageProgress, { look: string; sign: ReactNode }> = {
  finished: { look: "border-muted bg-muted text-surface", sign: <Check /> },
  reused: { look: "border-muted text-muted", sign: <Recycle /> },
  running: { look: "tone-blue border-tone bg-tone-soft text-tone", sign: <LoaderCircle className="animate-spin" /> },
  failed: { look: "tone-red border-tone bg-tone text-surface", sign: <X /> },
  in_doubt: { look: "tone-amber border-tone bg-tone-soft font-bold text-tone", sign: "?" },
  not_begun: { look: "border-dashed border-edge", sign: null },
  not_needed: { look: "border-dashed border-edge text-muted", sign: <Minus /> },
};

function StageLine({ stages }: { stages: StageMark[] }): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  return (
    <ol className="grid grid-cols-4 gap-y-4">
      {stages.map(({ name, progress }) => (
        <li key={name} className="group min-w-0">
          <div aria-hidden className="mb-1.5 flex items-center">
            <span
              className={clsx(
                "flex size-7 shrink-0 items-center justify-center rounded-full border-[1.5px]",
                MARKS[progress].look,
              )}
            >
              {MARKS[progress].sign}
            </span>
            <span className="mx-1.5 h-px flex-1 bg-edge/50 group-last:hidden" />
          </div>
          <p className="pr-2 text-sm font-medium">{stageName(name)}</p>
          <p className="pr-2 text-xs text-muted">{t(`states.progress.${progress}`)}</p>
        </li>
      ))}
    </ol>
  );
}

/** How far each stage has come, and what the resume that is ready or waiting will do with it. */
export function PeriodStages(): ReactNode {
  const t = useTranslator();
  const page = useDecisionPage();
  const { stages, orders, state, reason } = page.decision;
  // Once a resume has started, the progress is its own run's.
  const waitingOrder = state === "resuming" && reason !== "started" ? orders.at(-1) : undefined;
  const run = new Set(waitingOrder?.run ?? plannedRun(page));

  const looksOf: LooksOf<StageMark> = (stage) => {
    const progress = progressLook(t, stage);
    if (run.has(stage.name)) return [progress, willRunLook(t("graph.mark.willRun"))];
    if (run.size === 0 || stage.progress === "reused") return [progress];
    return [progress, leftAloneLook(t, stage, t("graph.mark.reused"))];
  };
  return (
    <StageGraph
      {...{ stages, looksOf }}
      label={t("decision.stages")}
      inView={stopStage(stages)?.name}
      line={<StageLine stages={stages} />}
    />
  );
}
