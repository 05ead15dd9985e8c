import type { Route } from "@/lib/platform/http/route";

export const timelineRoutes: Route[] = [];
