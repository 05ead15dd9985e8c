import { type Route, get, remove } from "@/lib/server/route";
import { listSources } from "@/lib/sources/shared/read-sources";
import { removeSource } from "@/lib/sources/shared/remove-source";
import { byId } from "./params";

export const sourceRoutes: Route[] = [
  get("/api/v1/sources", { summary: "List sources, with their health", who: "viewer" }, async ({ actor, now }) => ({
    items: await listSources(actor, now),
    nextCursor: null,
  })),
  remove(
    "/api/v1/sources/{id}",
    { summary: "Remove a source, and pause its jobs", who: "admin", params: byId },
    ({ actor, params, now }) => removeSource(actor, params.id, now),
  ),
];
