import type { ReactNode } from "react";
import { baseUrl } from "@/app/base-url";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { JobScreen } from "@/components/jobs/page/job-screen";
import { parseInput } from "@/lib/base/errors";
import { jobName } from "@/lib/base/fields";
import { readPingAddresses } from "@/lib/connectors/healthchecks/ping-addresses";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { hasRunner } from "@/lib/core/orders/has-runner";
import { hasRole } from "@/lib/platform/access/actor";
import { readNotepadPanel } from "@/lib/views/decision/read-notepad-panel";
import { readJobPage } from "@/lib/views/jobs/read-job";

type Props = PageProps & { params: Promise<{ job: string }> };

export default async function JobPage({ params, searchParams }: Props): Promise<ReactNode> {
  // Next hands this over still percent-encoded.
  const { job: encoded } = await params;
  const query = await searchParams;
  const person = await requirePerson(`/jobs/${encoded}`, query);
  const page = await orNotFound(() =>
    readJobPage(person, parseInput(jobName, decodeURIComponent(encoded)), new Date()),
  );
  const [prefix, after, key, before] = [query.prefix, query.after, query.key, query.before].map(single);
  const canAct = hasRole(person, "responder");
  const notepad = canAct
    ? await orNotFound(() => readNotepadPanel(person, page.job.name, { prefix, after, key, before }))
    : null;
  const pings = canAct ? await readPingAddresses(person, page.job.name, await baseUrl()) : null;
  return (
    <JobScreen page={page} notepad={notepad} pings={pings} hasRunner={await hasRunner(await findJob(page.job.name))} />
  );
}
