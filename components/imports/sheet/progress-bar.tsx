import { useFormatter, useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import type { ImportProgress } from "@/lib/protocol/imports";

export function ProgressBar({
  progress: { step, share },
  dryRun,
}: {
  progress: ImportProgress;
  dryRun: boolean;
}): ReactNode {
  const t = useTranslations("importing.progress");
  const format = useFormatter();
  const labelId = useId();
  return (
    <div className="space-y-1.5 text-sm">
      <div className="flex justify-between gap-4">
        <span id={labelId} role="status" className="font-medium">
          {t(step)}
        </span>
        <span className="text-muted tabular-nums">{format.number(share, { style: "percent" })}</span>
      </div>
      <div
        role="progressbar"
        aria-labelledby={labelId}
        aria-valuenow={Math.round(share * 100)}
        className="h-2 overflow-hidden rounded-full bg-line"
      >
        <div className="h-full bg-action" style={{ width: `${Math.max(1, share * 100)}%` }} />
      </div>
      {!dryRun && step === "storing" && <p className="text-xs text-muted">{t("mayLeave")}</p>}
    </div>
  );
}
