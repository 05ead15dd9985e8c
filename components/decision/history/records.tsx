import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure, ShortList } from "@/components/ui/disclosure";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { useTranslator } from "@/components/ui/preferences-context";
import { Byline, Time } from "@/components/ui/time";
import { groupBy } from "@/lib/base/collections";
import { wordStages } from "@/lib/i18n/word-stages";
import type { RecordView } from "@/lib/protocol/periods";

const SHOWN_ELSEWHERE = { log: undefined, reasonStatement: undefined, noteStatements: undefined };

function RecordDialog({
  id,
  act,
  children,
}: {
  id: string;
  act: "void" | "unvoid" | "blank";
  children?: ReactNode;
}): ReactNode {
  const t = useTranslations("history.records");
  return (
    <FormDialog
      danger={act !== "unvoid"}
      trigger={<Button size="small">{t(`${act}.open`)}</Button>}
      title={t(`${act}.title`)}
      description={t(`${act}.description`)}
      onSubmit={(values) => callApi("POST", `/records/${id}/${act}`, values)}
    >
      {children}
    </FormDialog>
  );
}

/** What tells one record of a graph's run from the next. */
function StatesSaid({ report: { stageStates = {} } }: Pick<RecordView, "report">): ReactNode {
  const t = useTranslator();
  const states = groupBy(Object.entries(stageStates), ([, state]) => state);
  return [...states].map(([state, entries]) => (
    <span key={state} className="min-w-0 text-muted wrap-anywhere">
      {t(`graph.said.${state}`, {
        stages: wordStages(
          t,
          entries.map(([name]) => name),
          1,
        ),
      })}
    </span>
  ));
}

function RecordEntry({ record: { id, runId, receivedAt, report, voided } }: { record: RecordView }): ReactNode {
  const t = useTranslations("history.records");
  const statusName = useTranslations("states.runStatus");
  const stageName = useStageName();
  const canVoid = useHasRole("responder");
  const voiding = voided ? "unvoid" : "void";
  const canBlank = useHasRole("admin");
  const { status } = report;
  const summary = (
    <>
      <span className={clsx(voided && "text-muted line-through")}>
        {status === "running" || !status ? t(status ?? "noStatus") : statusName(status)}
      </span>
      {report.lastStage && <span className="text-muted">{t("after", { stage: stageName(report.lastStage) })}</span>}
      <StatesSaid report={report} />
      {voided && <Badge hollow>{t("voided")}</Badge>}
      <span className="text-xs text-muted sm:ml-auto">
        <Time at={receivedAt} withSeconds />
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <CodeBlock label={runId} text={JSON.stringify({ ...report, ...SHOWN_ELSEWHERE }, null, 2)} />
      {voided && (
        <p className="text-sm">
          {voided.reason} <Byline name={voided.by} at={voided.at} />
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        {canVoid && (
          <RecordDialog key={voiding} id={id} act={voiding}>
            <TextArea label={t(`${voiding}.reason`)} name="reason" required />
          </RecordDialog>
        )}
        {canBlank && <RecordDialog id={id} act="blank" />}
      </div>
    </Disclosure>
  );
}

export function Records(): ReactNode {
  const t = useTranslations("history.records");
  const { records } = useDecisionPage();
  if (records.length === 0) return null;
  return (
    <Card title={t("title")}>
      <ShortList items={records} shown={3}>
        {(record) => (
          <li key={record.id}>
            <RecordEntry record={record} />
          </li>
        )}
      </ShortList>
    </Card>
  );
}
