import type { ReactNode } from "react";
import { readerZone } from "@/app/reader-zone";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { loadJobsFilter } from "@/components/jobs/list/jobs-filter";
import { JobsScreen } from "@/components/jobs/list/jobs-screen";
import { listJobRows } from "@/lib/views/jobs/list-jobs";

export default async function JobsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/jobs", params);
  const { q, desc, size, ...filter } = loadJobsFilter(params);
  const asked = { ...filter, search: q, descending: desc, pageSize: size, timeZone: await readerZone() };
  const list = await listJobRows(person, asked, new Date());
  return <JobsScreen list={list} />;
}
