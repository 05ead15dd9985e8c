import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { readerZone } from "@/app/reader-zone";
import { single, typed, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { TimelineScreen } from "@/components/timeline/timeline-screen";
import { isProblem, parseInput } from "@/lib/base/errors";
import { tagsInUse } from "@/lib/core/jobs/tags";
import { readTimeline, timelineQuery } from "@/lib/views/timeline/read-timeline";

export default async function TimelinePage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/timeline", params);
  const asked = { from: single(params.from), to: single(params.to), tag: typed(params.tag), job: typed(params.job) };
  const timeline = await orNotFound(async () => {
    try {
      const query = parseInput(timelineQuery, { ...asked, timeZone: await readerZone() });
      return await readTimeline(person, query, new Date());
    } catch (error) {
      // The screen says what a window has to be, and keeps the one that was typed.
      if (isProblem(error, "bad_input")) return null;
      throw error;
    }
  });
  return <TimelineScreen timeline={timeline} asked={asked} tags={await tagsInUse()} />;
}
