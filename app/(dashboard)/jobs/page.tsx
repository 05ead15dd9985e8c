import type { ReactNode } from "react";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { loadJobsFilter } from "@/components/jobs/list/jobs-filter";
import { JobsScreen } from "@/components/jobs/list/jobs-screen";
import { listJobRows } from "@/lib/views/jobs/list-jobs";

export default async function JobsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/jobs", params);
  const { q, page } = loadJobsFilter(params);
  return <JobsScreen {...await listJobRows(person, { search: q.trim() || undefined, page }, new Date())} />;
}
