import { get, type Route } from "@/lib/platform/http/route";
import { readStats, statsQuery } from "@/lib/views/figures/read-stats";

export const figureRoutes: Route[] = [
  get(
    "/api/v1/stats",
    { summary: "Figures for a range: by job, by tag, by stage and over time", who: "viewer", query: statsQuery },
    ({ actor, query }) => readStats(actor, query),
  ),
];
