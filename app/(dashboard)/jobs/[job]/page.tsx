import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { baseUrl } from "@/app/base-url";
import { orNotFound } from "@/app/or-not-found";
import { readerZone } from "@/app/reader-zone";
import { single, toQuery, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { loadHistoryParams } from "@/components/jobs/page/history-params";
import { JobScreen } from "@/components/jobs/page/job-screen";
import { memoize } from "@/lib/base/collections";
import { parseInput } from "@/lib/base/errors";
import { jobName } from "@/lib/base/fields";
import { readPingAddresses } from "@/lib/connectors/healthchecks/ping-addresses";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { hasRunner } from "@/lib/core/orders/has-runner";
import { hasRole } from "@/lib/platform/access/actor";
import { jobPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";
import type { StageMark } from "@/lib/rules/decision/types";
import { readNotepadPanel } from "@/lib/views/decision/read-notepad-panel";
import { readJobPage } from "@/lib/views/jobs/read-job";
import { readJobHistory } from "@/lib/views/jobs/read-job-history";

type Props = PageProps & { params: Promise<{ job: string }> };

/** React sends an object once however often it is used, and most periods of a job have the same stages, maybe hundreds. */
function sharingStages(): (rows: PeriodRow[]) => PeriodRow[] {
  const shared = memoize(Infinity, (text: string): StageMark[] => JSON.parse(text));
  return (rows) => rows.map((row) => ({ ...row, stages: shared(JSON.stringify(row.stages)) }));
}

export default async function JobPage({ params, searchParams }: Props): Promise<ReactNode> {
  // Next hands this over still percent-encoded.
  const { job: encoded } = await params;
  const query = await searchParams;
  const person = await requirePerson(`/jobs/${encoded}`, query);
  const page = await orNotFound(() =>
    readJobPage(person, parseInput(jobName, decodeURIComponent(encoded)), new Date()),
  );
  // A live update stays at the old address, because moving would take away what the reader is typing.
  const isOpening = (await headers()).get("accept")?.includes("text/html");
  if (isOpening && page.job.name !== decodeURIComponent(encoded))
    redirect([jobPath(page.job.name), toQuery(query)].filter(Boolean).join("?"));
  const history = await readJobHistory(person, page.job.name, loadHistoryParams(query), await readerZone(), new Date());
  const [prefix, after, key, before] = [query.prefix, query.after, query.key, query.before].map(single);
  const canAct = hasRole(person, "responder");
  const notepad = canAct
    ? await orNotFound(() => readNotepadPanel(person, page.job.name, { prefix, after, key, before }))
    : null;
  const pings = canAct ? await readPingAddresses(person, page.job.name, await baseUrl()) : null;
  const share = sharingStages();
  return (
    <JobScreen
      page={{ ...page, periods: share(page.periods) }}
      history={{ ...history, periods: share(history.periods) }}
      notepad={notepad}
      pings={pings}
      hasRunner={await hasRunner(await findJob(page.job.name))}
    />
  );
}
