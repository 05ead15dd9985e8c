import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { FailureNotice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import type { Correction, ImportDetail } from "@/lib/protocol/imports";
import { useFieldName, useValueName } from "./field-words";

function Changes({ correction: { job, period, runId, changes } }: { correction: Correction }): ReactNode {
  const fieldName = useFieldName();
  const valueName = useValueName();
  return (
    <span className="min-w-0 flex-1 wrap-anywhere">
      <span className="block font-medium">{[job, period, runId].join(" · ")}</span>
      {changes.map(({ field, from, to }) => (
        <span key={field} className="block">
          <span className="text-muted">{fieldName(field)}: </span>
          <del className="text-muted">{valueName(field, from)}</del> →{" "}
          <ins className="no-underline">{valueName(field, to)}</ins>
        </span>
      ))}
    </span>
  );
}

/** Offers to void what corrected rows replace, once those rows are stored. */
export function Corrections({
  answer: { corrections, correctionCount },
  stored,
}: {
  answer: ImportDetail;
  stored: boolean;
}): ReactNode {
  const t = useTranslations("importing.corrections");
  const { run, busy, failure } = useAction({ refresh: false });
  const [kept, setKept] = useState<string[]>([]);
  const [voided, setVoided] = useState<string[]>([]);
  if (correctionCount === 0) return null;
  const chosen = corrections.map(({ recordId }) => recordId).filter((id) => !kept.includes(id) && !voided.includes(id));

  async function voidChosen(): Promise<void> {
    for (const id of chosen) {
      await callApi("POST", `/records/${id}/void`, { reason: t("reason") });
      setVoided((before) => [...before, id]);
    }
  }

  const allVoided = voided.length === corrections.length;
  return (
    <Card title={t("title", { count: correctionCount })}>
      <div className="space-y-3 text-sm">
        <p role="status" className="max-w-3xl text-muted">
          {allVoided ? t("done", { count: voided.length }) : t(stored ? "offer" : "ahead")}
        </p>
        <ul tabIndex={0} className="max-h-96 divide-y divide-line overflow-y-auto border-y border-line">
          {corrections.map((correction) => {
            const id = correction.recordId;
            return (
              <li key={id}>
                <label className="flex items-start gap-2.5 py-2">
                  {stored && !voided.includes(id) && (
                    <input
                      type="checkbox"
                      className="mt-0.5 size-4 shrink-0 accent-action"
                      checked={!kept.includes(id)}
                      disabled={busy}
                      onChange={({ target }) =>
                        setKept(target.checked ? kept.filter((other) => other !== id) : [...kept, id])
                      }
                    />
                  )}
                  <Changes correction={correction} />
                  {voided.includes(id) && <Badge>{t("voided")}</Badge>}
                </label>
              </li>
            );
          })}
        </ul>
        {correctionCount > corrections.length && (
          <p className="text-muted">{t("more", { count: correctionCount - corrections.length })}</p>
        )}
        <FailureNotice failure={failure} />
        {stored && !allVoided && (
          <Button variant="danger" busy={busy} disabled={!busy && chosen.length === 0} onClick={() => run(voidChosen)}>
            {t("void", { count: chosen.length })}
          </Button>
        )}
      </div>
    </Card>
  );
}
