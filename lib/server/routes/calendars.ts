import { z } from "zod";
import { calendarInput, calendarName } from "@/lib/calendars/definition";
import { listCalendars } from "@/lib/calendars/read-calendars";
import { removeCalendar } from "@/lib/calendars/remove-calendar";
import { saveCalendar } from "@/lib/calendars/save-calendar";
import { type Route, get, put, remove } from "@/lib/server/route";

const byName = z.object({ name: calendarName });

export const calendarRoutes: Route[] = [
  get("/api/v1/calendars", { summary: "List calendars", who: "viewer" }, ({ actor }) => listCalendars(actor)),
  put(
    "/api/v1/calendars/{name}",
    {
      summary: "Create or replace a calendar",
      who: "responder",
      params: byName,
      query: z.object({ create: z.stringbool().optional() }),
      body: calendarInput,
    },
    ({ actor, params, query, body, now }) => saveCalendar(actor, params.name, body, now, query),
  ),
  remove(
    "/api/v1/calendars/{name}",
    { summary: "Remove a calendar that no job follows", who: "responder", params: byName },
    ({ actor, params, now }) => removeCalendar(actor, params.name, now),
  ),
];
