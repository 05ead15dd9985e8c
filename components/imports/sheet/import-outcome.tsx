import { Check } from "lucide-react";
import { useFormatter, useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import { EffectBadge } from "@/components/periods/badges";
import { useStageName } from "@/components/periods/stages";
import { Button, buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { TableHead } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ImportProgress } from "@/lib/protocol/imports";
import type { RunRecord } from "@/lib/protocol/record-schema";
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
                {record.reason && <span className="line-clamp-2 wrap-anywhere">{record.reason}</span>}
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

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const t = useTranslations("importing");
  if (warnings.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("warnings", { count: warnings.length })}>
      {warnings.slice(0, MOST_WARNINGS).map((warning, index) => (
        <p key={index} lang="en" className="wrap-anywhere">
          {warning}
        </p>
      ))}
    </Notice>
  );
}

function Failure({ attempt: { failure, dryRun, layout } }: { attempt: Attempt }): ReactNode {
  const t = useTranslations("importing");
  // The columns' own card says what is missing.
  if (!failure || (failure.code === "bad_input" && layout?.missing.length)) return null;
  const cutOff = !dryRun && ["offline", "unavailable"].includes(failure.code) ? t("cutOff") : undefined;
  const title = failure.code === "bad_input" ? t("refused") : failure.code === "too_large" ? t("tooLarge") : cutOff;
  return <FailureNotice failure={failure} title={title} className="wrap-anywhere" />;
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
          {t("doneHint")}
        </Notice>
      )}
      <Warnings warnings={answer.warnings} />
      {dryRun && (
        <Card
          flush
          title={t("found", { count: accepted + duplicates })}
          className="pt-1.5"
          aside={
            accepted > 0 && (
              <Button variant="primary" onClick={onImport}>
                {t("submit", { count: accepted })}
              </Button>
            )
          }
        >
          {duplicates > 0 && (
            <p className="px-4 pb-2 text-sm text-muted">
              {t(accepted > 0 ? "someNew" : "nothingNew", { accepted, duplicates })}
            </p>
          )}
          <ImportPreview records={records} total={accepted + duplicates} />
        </Card>
      )}
      <Corrections answer={answer} stored={!dryRun || accepted === 0} />
    </>
  );
}
