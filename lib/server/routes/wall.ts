import type { Route } from "@/lib/server/route";

export const wallRoutes: (stopping: AbortSignal) => Route[] = () => [];
