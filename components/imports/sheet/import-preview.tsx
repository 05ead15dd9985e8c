import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { EffectBadge } from "@/components/periods/effect-badge";
import { useStageName } from "@/components/periods/use-stage-name";
import { Mono } from "@/components/ui/facts";
import { TableHead } from "@/components/ui/table-head";
import { Time } from "@/components/ui/time";
import type { RunRecord } from "@/lib/protocol/record-schema";

const COLUMNS = ["job", "period", "runId", "status", "startedAt", "lastStage", "external", "reason"] as const;

export function ImportPreview({ records, total }: { records: RunRecord[]; total: number }): ReactNode {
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
