import { Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { DialogFoot } from "@/components/ui/dialog";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Notice } from "@/components/ui/notice";
import { ShortList } from "@/components/ui/short-list";
import { useAction } from "@/components/ui/use-action";
import type { PeriodKey } from "@/lib/base/fields";
import { stopId } from "./skippable-list";

export interface Outcome {
  skipped: (PeriodKey & { version: number })[];
  left: PeriodKey[];
}

export function SkipOutcome({ skipped, left }: Outcome): ReactNode {
  const t = useTranslations("triage.skip");
  const { run, busy, failure } = useAction();
  const [reopened, setReopened] = useState<number>();
  const [oneOfBatch] = skipped;

  async function undo(): Promise<void> {
    const body = { ...oneOfBatch, wholeBatch: true, reason: t("undoReason") };
    setReopened((await callApi<{ reopened: number }>("POST", "/reopenings", body)).reopened);
  }

  return (
    <div className="space-y-4">
      {reopened === undefined ? (
        <Notice
          role="status"
          tone={left.length > 0 ? "tone-amber" : "tone-blue"}
          title={t("skipped", { count: skipped.length })}
        >
          {oneOfBatch && <p>{t("undoLater")}</p>}
          {left.length > 0 && <p>{t("left", { count: left.length })}</p>}
          <ShortList items={left} shown={5}>
            {(stop) => (
              <li key={stopId(stop)}>
                {stop.job} · {stop.period}
              </li>
            )}
          </ShortList>
        </Notice>
      ) : (
        <Notice role="status" tone="tone-blue" title={t("reopened", { count: reopened })} />
      )}
      <FailureNotice failure={failure} />
      <DialogFoot leave={t("done")}>
        {oneOfBatch && reopened === undefined && (
          <Button busy={busy} onClick={() => run(undo)}>
            {!busy && <Undo2 />}
            {t("undo")}
          </Button>
        )}
      </DialogFoot>
    </div>
  );
}
