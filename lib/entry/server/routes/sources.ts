import { CONNECTORS } from "@/lib/connectors/connectors";
import { fetchLastLines, lastLinesInput } from "@/lib/connectors/framework/last-lines";
import { removeSource } from "@/lib/connectors/framework/manage-sources";
import { polledRoutes } from "@/lib/connectors/framework/polled-sources";
import { listSources } from "@/lib/core/sources/read-sources";
import { onlyPage } from "@/lib/platform/database/paging";
import { get, post, remove, byId, type Route } from "@/lib/platform/http/route";

export function sourceRoutes(stopping: AbortSignal): Route[] {
  return [
    ...CONNECTORS.flatMap((connector) => [...polledRoutes(connector, stopping), ...(connector.routes ?? [])]),
    get("/api/v1/sources", { summary: "List sources, with their health", who: "viewer" }, async ({ actor, now }) =>
      onlyPage(await listSources(actor, now)),
    ),
    post(
      "/api/v1/source-output",
      { summary: "Fetch the last lines of a failed run from its source", who: "responder", body: lastLinesInput },
      ({ actor, body, now }) => fetchLastLines(actor, body, now),
    ),
    remove(
      "/api/v1/sources/{id}",
      { summary: "Remove a source, and pause its jobs", who: "admin", params: byId },
      ({ actor, params, now }) => removeSource(actor, params.id, now),
    ),
  ];
}
