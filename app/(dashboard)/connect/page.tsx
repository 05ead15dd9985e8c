import type { ReactNode } from "react";
import { baseUrl } from "@/app/base-url";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { ConnectHost, DefineJob } from "@/components/jobs/connect/connect-screen";
import { parseInput } from "@/lib/base/errors";
import { jobName } from "@/lib/base/fields";
import { readPingAddresses } from "@/lib/connectors/healthchecks/ping-addresses";
import { hasRole } from "@/lib/platform/access/actor";
import { defaultDefinition } from "@/lib/protocol/job-definition";
import { readJobPage } from "@/lib/views/jobs/read-job";

export default async function ConnectPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/connect", params);
  const job = single(params.job);
  if (!job) return <DefineJob defaults={defaultDefinition(new Date())} />;
  const page = await orNotFound(() => readJobPage(person, parseInput(jobName, job), new Date()));
  const pings = hasRole(person, "responder") ? await readPingAddresses(person, page.job.name, await baseUrl()) : null;
  return <ConnectHost page={page} pings={pings} />;
}
