import type { Route } from "@/lib/server/route";

export const alertRoutes: Route[] = [];
