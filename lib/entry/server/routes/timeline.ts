import { get, type Route } from "@/lib/platform/http/route";
import { readTimeline, timelineQuery } from "@/lib/views/timeline/read-timeline";

export const timelineRoutes: Route[] = [
  get(
    "/api/v1/timeline",
    { summary: "Each job's periods, runs, stops and resumes in a window", who: "viewer", query: timelineQuery },
    ({ actor, query, now }) => readTimeline(actor, query, now),
  ),
];
