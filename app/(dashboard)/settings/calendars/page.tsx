import type { ReactNode } from "react";
import type { PageProps } from "@/app/search-params";
import { requirePerson } from "@/app/session";
import { CalendarsScreen } from "@/components/settings/calendars/calendars-screen";
import { listCalendars } from "@/lib/core/calendars/calendars";

export default async function CalendarsPage({ searchParams }: PageProps): Promise<ReactNode> {
  const person = await requirePerson("/settings/calendars", await searchParams);
  return <CalendarsScreen {...await listCalendars(person)} />;
}
