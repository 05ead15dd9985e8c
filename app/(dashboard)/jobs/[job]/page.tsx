import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { JobScreen } from "@/components/job/job-screen";
import { parseInput } from "@/lib/errors";
import { jobName } from "@/lib/fields";
import { readJobPage } from "@/lib/jobs/read-job-page";

type Props = PageProps & { params: Promise<{ job: string }> };

export default async function JobPage({ params, searchParams }: Props): Promise<ReactNode> {
  // Next hands this over still percent-encoded.
  const { job: encoded } = await params;
  const person = await requirePerson(`/jobs/${encoded}`, await searchParams);
  const page = await orNotFound(() =>
    readJobPage(person, parseInput(jobName, decodeURIComponent(encoded)), new Date()),
  );
  return <JobScreen page={page} />;
}
