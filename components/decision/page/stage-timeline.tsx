import { clsx } from "clsx";
import { Check, LoaderCircle, Recycle, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/stages";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";

const MARKS: Record<StageProgress, { look: string; sign: ReactNode }> = {
  finished: { look: "border-muted bg-muted text-surface", sign: <Check /> },
  reused: { look: "border-muted text-muted", sign: <Recycle /> },
  running: { look: "tone-blue border-tone bg-tone-soft text-tone", sign: <LoaderCircle className="animate-spin" /> },
  failed: { look: "tone-red border-tone bg-tone text-surface", sign: <X /> },
  in_doubt: { look: "tone-amber border-tone bg-tone-soft font-bold text-tone", sign: "?" },
  not_begun: { look: "border-dashed border-edge", sign: null },
};

export function StageTimeline({ stages }: { stages: StageMark[] }): ReactNode {
  const t = useTranslations("states");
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
          <p className="pr-2 text-xs text-muted">{t(`progress.${progress}`)}</p>
        </li>
      ))}
    </ol>
  );
}
