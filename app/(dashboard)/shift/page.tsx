import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { readerZone } from "@/app/reader-zone";
import { single, typed, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { ShiftScreen } from "@/components/handoffs/shift/shift-screen";
import { isProblem, parseInput } from "@/lib/base/errors";
import { tagsInUse } from "@/lib/core/jobs/tags";
import { readShiftPage, shiftQuery } from "@/lib/features/shifts/read-shift";
import "@/components/handoffs/shift/print.css";

export default async function ShiftPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/shift", params);
  const id = single(params.id);
  const asked = { from: single(params.from), to: single(params.to), tag: typed(params.tag) };
  const page = await orNotFound(async () => {
    try {
      const query = parseInput(shiftQuery, { ...asked, id, timeZone: await readerZone() });
      return await readShiftPage(person, query, new Date());
    } catch (error) {
      // The screen says what a window has to be, and keeps the one that was typed.
      if (isProblem(error, "bad_input") && !id) return null;
      throw error;
    }
  });
  return <ShiftScreen page={page} asked={asked} tags={await tagsInUse()} />;
}
