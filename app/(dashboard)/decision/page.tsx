import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { DecisionScreen } from "@/components/decision/page/decision-screen";
import { parseInput } from "@/lib/base/errors";
import { periodKey } from "@/lib/base/fields";
import { readableOutput } from "@/lib/core/probes/fetched-output";
import { readAttention } from "@/lib/features/alerts/read-attention";
import type { RecordView } from "@/lib/protocol/periods";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { readHostFacts } from "./read-host-facts";

/** Each record may repeat a long log, and the page is read again at every change: keep each run's last. */
function withLastLogs(newestFirst: RecordView[]): RecordView[] {
  return newestFirst.map((record) => {
    const last = newestFirst.find(({ runId, report }) => runId === record.runId && report.log);
    const log = record === last ? readableOutput(record.report.log ?? "") : undefined;
    return { ...record, report: { ...record.report, log } };
  });
}

export default async function DecisionPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/decision", params);
  const key = { job: single(params.job), period: single(params.period) };
  const page = await orNotFound(() => readDecisionPage(person, parseInput(periodKey, key), new Date()));
  const attention = await readAttention(person, page.decision, new Date());
  const hostFacts = await readHostFacts(person, page.decision, new Date());
  return (
    <DecisionScreen
      key={JSON.stringify(key)}
      attention={attention}
      page={{ ...page, ...hostFacts, records: withLastLogs(page.records) }}
    />
  );
}
