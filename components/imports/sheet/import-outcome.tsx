import { Check } from "lucide-react";
import { useFormatter, useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import { EffectBadge } from "@/components/periods/badges";
import { useStageName } from "@/components/periods/stages";
import { Button, buttonClass } from "@/components/ui/button";
import { ApiFailure } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { TableHead } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { Statement } from "@/lib/base/statement";
import type { ImportDetail, ImportProgress } from "@/lib/protocol/imports";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { asksForMeaning, needsMeaning } from "@/lib/protocol/sheet-layout";
import { Corrections } from "./corrections";
import type { Attempt } from "./use-import";

function ProgressBar({ progress: { step, share }, dryRun }: { progress: ImportProgress; dryRun: boolean }): ReactNode {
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

const COLUMNS = ["job", "period", "runId", "status", "startedAt", "lastStage", "external", "reason"] as const;

function ImportPreview({ records, total }: { records: RunRecord[]; total: number }): ReactNode {
  const t = useTranslations("importing");
  const statusName = useTranslations("states.runStatus");
  const stageName = useStageName();
  const word = useStatement();
  return (
    <>
      <table className="data-table stacked">
        <TableHead headings={COLUMNS.map((column) => t(`field.${column}`))} />
        <tbody>
          {records.map((record, index) => (
            <tr key={index}>
              <td className="font-medium wrap-anywhere">{record.job}</td>
              <td className="wrap-anywhere">{record.period}</td>
              <td>
                <Mono>{record.runId}</Mono>
              </td>
              <td>{record.status && statusName(record.status)}</td>
              <td>{record.startedAt && <Time at={record.startedAt} />}</td>
              <td>{record.lastStage && stageName(record.lastStage)}</td>
              <td>{record.external && <EffectBadge state={record.external} />}</td>
              <td className="max-w-xs">
                {record.reason && (
                  <span className="line-clamp-2 wrap-anywhere">{word(record.reasonStatement ?? record.reason)}</span>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {total > records.length && (
        <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
          {t("more", { count: total - records.length })}
        </p>
      )}
    </>
  );
}

const MOST_WARNINGS = 20;

function Warnings({ warnings }: { warnings: Statement[] }): ReactNode {
  const word = useStatement();
  const t = useTranslations("importing");
  if (warnings.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("warnings", { count: warnings.length })}>
      {warnings.slice(0, MOST_WARNINGS).map((warning, index) => (
        <p key={index} className="wrap-anywhere">
          {word(warning)}
        </p>
      ))}
    </Notice>
  );
}

function Failure({ attempt: { failure, dryRun, layout } }: { attempt: Attempt }): ReactNode {
  const t = useTranslations("importing");
  // The columns' own card says what is missing.
  if (!failure || (failure.code === "bad_input" && layout?.missing.length)) return null;
  // So does the words' card.
  const isAsked = layout?.words.some(needsMeaning);
  const errors = failure.errors.filter(({ statement }) => !(isAsked && asksForMeaning(statement)));
  if (errors.length === 0 && failure.errors.length > 0) return null;
  const cutOff = !dryRun && ["offline", "unavailable"].includes(failure.code) ? t("cutOff") : undefined;
  const title = failure.code === "bad_input" ? t("refused") : failure.code === "too_large" ? t("tooLarge") : cutOff;
  return (
    <FailureNotice
      failure={new ApiFailure(failure.code, failure.detail, errors)}
      title={title}
      className="wrap-anywhere"
    />
  );
}

function PreviewNotes({
  answer: { accepted, duplicates, derivedRunIds, mappingChanged },
}: {
  answer: ImportDetail;
}): ReactNode {
  const t = useTranslations("importing");
  return (
    <div className="space-y-1 px-4 pb-2 text-sm text-muted empty:hidden">
      {duplicates > 0 && <p>{t(accepted > 0 ? "someNew" : "nothingNew", { accepted, duplicates })}</p>}
      {derivedRunIds > 0 && <p>{t("derivedRunIds", { count: derivedRunIds })}</p>}
      {mappingChanged && accepted > 0 && <p>{t("remembered.ahead")}</p>}
    </div>
  );
}

export function ImportOutcome({ attempt, onImport }: { attempt: Attempt; onImport: () => void }): ReactNode {
  const t = useTranslations("importing");
  const { progress, answer, dryRun } = attempt;
  if (progress) return <ProgressBar progress={progress} dryRun={dryRun} />;
  if (!answer) return <Failure attempt={attempt} />;
  const { accepted, duplicates, records = [] } = answer;
  return (
    <>
      {!dryRun && (
        <Notice
          role="status"
          tone="tone-blue"
          icon={Check}
          title={t("done", { accepted, duplicates })}
          actions={
            <Link href="/" className={buttonClass({ variant: "primary" })}>
              {t("toTriage")}
            </Link>
          }
        >
          {answer.mappingChanged && <p>{t("remembered.saved")}</p>}
          <p>{t("doneHint")}</p>
        </Notice>
      )}
      <Warnings warnings={answer.warningStatements} />
      {dryRun && (
        <Card
          flush
          title={t("found", { count: accepted + duplicates })}
          className="pt-1.5"
          aside={
            (accepted > 0 || answer.mappingChanged) && (
              <Button variant="primary" onClick={onImport}>
                {accepted > 0 ? t("submit", { count: accepted }) : t("remembered.save")}
              </Button>
            )
          }
        >
          <PreviewNotes answer={answer} />
          <ImportPreview records={records} total={accepted + duplicates} />
        </Card>
      )}
      <Corrections answer={answer} stored={!dryRun || accepted === 0} />
    </>
  );
}
