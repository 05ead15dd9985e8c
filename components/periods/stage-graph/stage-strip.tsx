import type { ReactNode } from "react";
import { useTranslator } from "@/components/ui/preferences-context";
import { chunks } from "@/lib/base/collections";
import type { Translator } from "@/lib/i18n/translator";
import { wordStages } from "@/lib/i18n/word-stages";
import { wordStage } from "@/lib/i18n/word-statement";
import { isLine } from "@/lib/rules/decision/stage-graph";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";
import { levelsOf } from "./boxes";
import { byProgress } from "./looks";

// Each differs in fill as well as in colour.
const PIPS: Record<StageProgress, string> = {
  finished: "bg-muted",
  reused: "border-2 border-muted",
  running: "tone-blue animate-pulse bg-tone",
  failed: "tone-red h-3 bg-tone",
  in_doubt: "tone-amber hatched border border-tone",
  not_begun: "border border-dashed border-edge",
  not_needed: "border border-line",
};

const MOST_COLUMNS = 12;
const MOST_STACKED = 3;

/** The pips of one column. Where its stages are too many, the worst of them still have theirs. */
function pipsOf(levels: StageMark[][]): StageProgress[] {
  const stages = levels.flat();
  const height = Math.min(MOST_STACKED, Math.max(...levels.map(({ length }) => length)));
  if (stages.length === height) return stages.map(({ progress }) => progress);
  const groups = byProgress(stages);
  const [commonest] = groups.reduce((a, b) => (b[1].length > a[1].length ? b : a));
  return Array.from({ length: height }, (_, at) => groups[at]?.[0] ?? commonest);
}

function wordsOf(t: Translator, stages: StageMark[]): string {
  if (stages.length <= MOST_COLUMNS)
    return stages.map(({ name, progress }) => `${wordStage(t, name)}: ${t(`states.progress.${progress}`)}`).join(", ");
  return byProgress(stages)
    .map(([progress, own]) => `${t(`states.progress.${progress}`)}: ${wordStages(t, own)}`)
    .join("; ");
}

/** The graph in small, from left to right. Stages that can run side by side stand above each other. */
export function StageStrip({ stages }: { stages: StageMark[] }): ReactNode {
  const words = wordsOf(useTranslator(), stages);
  const levels = isLine(stages) ? stages.map((stage) => [stage]) : levelsOf(stages);
  const columns = chunks(levels, Math.ceil(levels.length / MOST_COLUMNS) || 1).map(pipsOf);
  return (
    <span role="img" aria-label={words} title={words} className="stage-strip">
      {columns.map(([first = "not_begun", ...others], at) =>
        others.length === 0 ? (
          <span key={at} className={PIPS[first]} />
        ) : (
          <span key={at} className="flex h-5 flex-col gap-px *:h-auto *:flex-1 *:rounded-xs">
            {[first, ...others].map((progress, row) => (
              <span key={row} className={PIPS[progress]} />
            ))}
          </span>
        ),
      )}
    </span>
  );
}
