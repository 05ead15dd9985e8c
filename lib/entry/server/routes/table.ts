import type { BuiltInExample } from "@/lib/entry/server/built-in-example";
import { streamEvents } from "@/lib/entry/server/streams";
import { get, post, type Route } from "@/lib/platform/http/route";
import { alertRoutes } from "./alerts";
import { assistantRoutes } from "./assistants";
import { auditRoutes } from "./audit";
import { crontabRoutes } from "./crontabs";
import { decisionRoutes } from "./decisions";
import { figureRoutes } from "./figures";
import { handoffRoutes } from "./handoffs";
import { healthRoutes } from "./health";
import { hostRoutes } from "./hosts";
import { importRoutes } from "./imports";
import { itemRoutes } from "./items";
import { calendarRoutes, jobRoutes } from "./jobs";
import { manyJobRoutes } from "./many-jobs";
import { orderRoutes } from "./orders";
import { peopleRoutes } from "./people";
import { pingRoutes } from "./pings";
import { planRoutes } from "./plans";
import { recordRoutes } from "./records";
import { restoreRoutes } from "./restores";
import { sourceRoutes } from "./sources";
import { timelineRoutes } from "./timeline";
import { wallRoutes } from "./wall";

/** Every route there is. The OpenAPI document, and the test of each route against each role, come from it. */
export function routeTable({ stopping, example }: { stopping: AbortSignal; example: BuiltInExample }): Route[] {
  const routes: Route[] = [
    get("/api/v1/openapi.json", { summary: "This document", who: "public" }, async () =>
      (await import("@/lib/entry/server/openapi/document")).openApiDocument(routes),
    ),
    get("/api/v1/events", { summary: "Server-sent events that name the jobs which changed", who: "viewer" }, (call) =>
      streamEvents(call, stopping),
    ),
    post(
      "/api/v1/example",
      { summary: "Run the built-in example up to its stop", who: "responder" },
      ({ actor, now }) => example.tryIt(actor, now),
    ),
    ...recordRoutes,
    ...importRoutes(stopping),
    ...pingRoutes,
    ...jobRoutes,
    ...manyJobRoutes,
    ...figureRoutes,
    ...timelineRoutes,
    ...hostRoutes,
    ...decisionRoutes,
    ...assistantRoutes,
    ...itemRoutes,
    ...orderRoutes(stopping),
    ...planRoutes,
    ...peopleRoutes,
    ...restoreRoutes,
    ...alertRoutes,
    ...auditRoutes,
    ...calendarRoutes,
    ...crontabRoutes,
    ...handoffRoutes,
    ...healthRoutes,
    ...sourceRoutes(stopping),
    ...wallRoutes(stopping),
  ];
  return routes;
}
