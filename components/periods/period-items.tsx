import { clsx } from "clsx";
import type { ReactNode } from "react";
import { useTranslator } from "@/components/ui/preferences-context";
import { batchWords, batchesOf, hasKnownTotal, isUnderWay, mainBatch } from "@/lib/protocol/batches";
import type { PeriodRow } from "@/lib/protocol/periods";
import { ItemsBar } from "./items-bar";
import { useStageName } from "./stages";

/** A period's items on one line of a list: its progress while it runs, and otherwise how it ended. */
export function PeriodItems({ row, className }: { row: PeriodRow; className?: string }): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  const batch = mainBatch(batchesOf(row));
  if (!batch) return null;
  const running = isUnderWay(row);
  // A full bar beside every period that went well would hide the ones that did not.
  const hasBar = running ? hasKnownTotal(batch) : batch.done < batch.total;
  return (
    <span data-items className={clsx("flex flex-wrap items-center gap-x-2 gap-y-0.5 tabular-nums", className)}>
      {hasBar && (
        <ItemsBar
          counts={batch}
          running={running}
          label={t("states.batch.of", { stage: stageName(batch.stage) })}
          className={clsx("h-2 w-24 shrink-0", running && "grow")}
        />
      )}
      {batchWords(batch, t.locale, running)}
    </span>
  );
}
