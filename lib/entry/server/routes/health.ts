import { someAlertsFail, summarizeParts } from "@/lib/features/health/overall";
import { listParts, readParts } from "@/lib/features/health/read-parts";
import { watcherHealth } from "@/lib/features/watcher/health";
import { onlyPage } from "@/lib/platform/database/paging";
import { get, type Call, type Route } from "@/lib/platform/http/route";

/** A refusal here carries the parts too: that is when they are wanted most. */
async function answerHealth({ now, response }: Call): Promise<unknown> {
  const [watcher, parts] = [watcherHealth(now), await readParts(now)];
  const found = { watcher, parts: summarizeParts(parts) };
  // Still 200: a supervisor that restarted the server, or took it out of service, would not fix a channel.
  if (watcher.fresh) return { status: someAlertsFail(parts) ? "degraded" : "ok", ...found };
  // It takes starts and records meanwhile, and a restart would only hold it up.
  if (watcher.catchingUp) return { status: "degraded", ...found };
  const detail = `The watcher cannot finish a pass and write it down. Its last good pass: ${found.watcher.lastPassAt ?? "none"}.`;
  return response
    .writeHead(503, { "content-type": "application/problem+json", "cache-control": "no-store" })
    .end(JSON.stringify({ title: "Service Unavailable", status: 503, code: "unavailable", detail, ...found }));
}

export const healthRoutes: Route[] = [
  get(
    "/api/health",
    { summary: "Whether the database takes writes and the watcher runs", who: "public" },
    answerHealth,
  ),
  get(
    "/api/v1/health",
    { summary: "List each part's health, with names and causes", who: "viewer" },
    async ({ actor, now }) => onlyPage(await listParts(actor, now)),
  ),
  get("/api/metrics", { summary: "Metrics for Prometheus", who: "viewer" }, async ({ actor, now, response }) => {
    // Loaded at the first scrape, so that a server that nobody scrapes does not measure itself.
    const { contentType, text } = await (await import("@/lib/views/metrics/metrics")).readMetrics(actor, now);
    response.writeHead(200, { "content-type": contentType, "cache-control": "no-store" }).end(text);
  }),
];
