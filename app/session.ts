import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { personFromHeaders } from "@/lib/platform/access/authenticate";
import type { Person } from "@/lib/protocol/access";
import { toQuery, type SearchParams } from "./search-params";

export const currentPerson = cache(async (): Promise<Person | null> => personFromHeaders(await headers()));

/** Every page calls this itself: a layout is not drawn again when the person moves between its pages. */
export async function requirePerson(path: string, params: SearchParams = {}): Promise<Person> {
  const person = await currentPerson();
  if (person) return person;
  const query = toQuery(params);
  const next = query ? `${path}?${query}` : path;
  redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
}
