import type { ReactNode } from "react";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordStage } from "@/lib/i18n/word-statement";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";

export function useStageName(): (name: string) => string {
  const t = useTranslator();
  return (name) => wordStage(t, name);
}

// Each differs in fill as well as in colour.
const PIPS: Record<StageProgress, string> = {
  finished: "bg-muted",
  reused: "border-2 border-muted",
  running: "tone-blue animate-pulse bg-tone",
  failed: "tone-red h-3 bg-tone",
  in_doubt: "tone-amber hatched border border-tone",
  not_begun: "border border-dashed border-edge",
};

export function StageStrip({ stages }: { stages: StageMark[] }): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  const words = stages
    .map(({ name, progress }) => `${stageName(name)}: ${t(`states.progress.${progress}`)}`)
    .join(", ");
  return (
    <span role="img" aria-label={words} title={words} className="stage-strip">
      {stages.map(({ name, progress }) => (
        <span key={name} className={PIPS[progress]} />
      ))}
    </span>
  );
}
