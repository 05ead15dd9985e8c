import type { Route } from "@/lib/server/route";

export const calendarRoutes: Route[] = [];
