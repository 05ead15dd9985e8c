import type { ReactNode } from "react";
import { typed, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { WaitingNotice } from "@/components/handoffs/waiting-notice";
import { loadTriageFilter } from "@/components/triage/triage-filter";
import { TriageScreen } from "@/components/triage/triage-screen";
import { tagsInUse } from "@/lib/core/jobs/tags";
import { hasChannel } from "@/lib/features/channels/read-channels";
import { countWaiting } from "@/lib/features/handoffs/read-handoffs";
import { readTriage } from "@/lib/views/triage/read-triage";

export default async function TriagePage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/", params);
  const { q, state, from, sort, desc, page, job } = loadTriageFilter(params);
  const filter = {
    search: q.trim() || undefined,
    states: state.length > 0 ? state : undefined,
    from: from ?? undefined,
    job: job ?? undefined,
    tag: typed(params.tag),
    descending: desc,
    sort,
    page,
  };
  const triage = await readTriage(person, filter, new Date());
  return (
    <>
      <WaitingNotice counts={await countWaiting(person, new Date())} />
      <TriageScreen hasChannel={await hasChannel()} tags={await tagsInUse()} triageJson={JSON.stringify(triage)} />
    </>
  );
}
