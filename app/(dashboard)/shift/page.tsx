import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { orNotFound } from "@/app/or-not-found";
import { single, type PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { ShiftScreen } from "@/components/handoffs/shift/shift-screen";
import { cookieName } from "@/components/ui/preferences";
import { isProblem, parseInput } from "@/lib/base/errors";
import { readShiftPage, shiftQuery } from "@/lib/features/shifts/read-shift";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import "@/components/handoffs/shift/print.css";

export default async function ShiftPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const person = await requirePerson("/shift", params);
  const ownZone = (await cookies()).get(cookieName("ownZone"))?.value ?? "UTC";
  const asked = { id: single(params.id), from: single(params.from), to: single(params.to) };
  const page = await orNotFound(async () => {
    try {
      const query = parseInput(shiftQuery, { ...asked, timeZone: isTimeZone(ownZone) ? ownZone : "UTC" });
      return await readShiftPage(person, query, new Date());
    } catch (error) {
      // The screen says what a window has to be, and keeps the one that was typed.
      if (isProblem(error, "bad_input") && !asked.id) return null;
      throw error;
    }
  });
  return <ShiftScreen page={page} asked={asked} />;
}
