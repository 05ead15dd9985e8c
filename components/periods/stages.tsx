import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";

const DEFAULT_NAMES = ["fetch", "aggregate", "save", "notify"] as const;

/** The four default stages have a name in each language. Any other is shown as the job spells it. */
export function useStageName(): (name: string) => string {
  const t = useTranslations("states.defaultStage");
  return (name) => {
    const known = DEFAULT_NAMES.find((candidate) => candidate === name);
    return known ? t(known) : name;
  };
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
  const t = useTranslations("states.progress");
  const stageName = useStageName();
  const words = stages.map(({ name, progress }) => `${stageName(name)}: ${t(progress)}`).join(", ");
  return (
    <span
      role="img"
      aria-label={words}
      title={words}
      className="flex h-5 w-24 shrink-0 items-center gap-0.5 overflow-hidden"
    >
      {stages.map(({ name, progress }) => (
        <span key={name} className={clsx("h-2 flex-1 rounded-xs", PIPS[progress])} />
      ))}
    </span>
  );
}
