import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { EffectBadge } from "@/components/state/effect-badge";
import { useStageName } from "@/components/state/use-stage-name";
import { Time } from "@/components/time/time";
import { Mono } from "@/components/ui/facts";
import { TableHead } from "@/components/ui/table-head";
import type { RunRecord } from "@/lib/records/record-schema";

const COLUMNS = ["job", "period", "runId", "status", "startedAt", "lastStage", "external"] as const;
const MOST_ROWS = 20;

export function ImportPreview({ records }: { records: RunRecord[] }): ReactNode {
  const t = useTranslations("importing");
  const statusName = useTranslations("states.runStatus");
  const stageName = useStageName();
  return (
    <>
      <table className="data-table stacked">
        <TableHead headings={COLUMNS.map((column) => t(`column.${column}`))} />
        <tbody>
          {records.slice(0, MOST_ROWS).map((record, index) => (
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
            </tr>
          ))}
        </tbody>
      </table>
      {records.length > MOST_ROWS && (
        <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
          {t("more", { count: records.length - MOST_ROWS })}
        </p>
      )}
    </>
  );
}
