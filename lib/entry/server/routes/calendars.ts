import { z } from "zod";
import { listCalendars } from "@/lib/core/calendars/read-calendars";
import { calendarInput, calendarName } from "@/lib/core/definitions/calendar-definition";
import { removeCalendar } from "@/lib/core/definitions/remove-calendar";
import { saveCalendar } from "@/lib/core/definitions/save-calendar";
import { get, put, remove, type Route } from "@/lib/entry/server/route";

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
