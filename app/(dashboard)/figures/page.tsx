import type { ReactNode } from "react";
import { readerZone } from "@/app/reader-zone";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { loadFiguresParams } from "@/components/figures/figures-params";
import { FiguresScreen } from "@/components/figures/figures-screen";
import { isProblem } from "@/lib/base/errors";
import { tagsInUse } from "@/lib/core/jobs/tags";
import { chooseRange } from "@/lib/views/figures/range";
import { readStats } from "@/lib/views/figures/read-stats";

export default async function FiguresPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/figures", params);
  const { job, tag, archived, ...ends } = loadFiguresParams(params);
  const range = chooseRange(ends, await readerZone(), new Date());
  const stats = await readStats(person, {
    job: job?.trim(),
    tag: tag?.trim(),
    archived: archived ? "true" : "false",
    from: range.from,
    to: range.to,
    timeZone: range.timeZone,
  }).catch((error: unknown) => {
    if (isProblem(error, "not_found")) return null;
    throw error;
  });
  return <FiguresScreen stats={stats} range={range} tags={await tagsInUse()} />;
}
