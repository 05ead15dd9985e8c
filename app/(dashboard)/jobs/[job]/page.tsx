import type { ReactNode } from "react";
import { baseUrl } from "@/app/base-url";
import { orNotFound } from "@/app/or-not-found";
import { type PageProps, single } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { JobScreen } from "@/components/job/job-screen";
import { hasRole } from "@/lib/access/actor";
import { parseInput } from "@/lib/errors";
import { jobName } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { readJobPage } from "@/lib/jobs/read-job-page";
import { readNotepadPanel } from "@/lib/notepad/read-notepad-panel";
import { hasRunner } from "@/lib/resumes/has-runner";
import { readPingAddresses } from "@/lib/sources/healthchecks/ping-addresses";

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
