import type { Route } from "@/lib/platform/http/route";

export const manyJobRoutes: Route[] = [];
