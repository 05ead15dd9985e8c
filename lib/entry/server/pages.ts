import { readFileSync } from "node:fs";
import type { Server, ServerResponse } from "node:http";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import { lastPass } from "@/lib/features/watcher/health";
import { setPolicy } from "./content-security-policy";
import type { RequestHandler } from "./handle-api";

export type PagesMode = "built" | "development" | "none";

/**
 * Hands Next the settings that the build stored, as its own standalone server does. Reading next.config.ts would load
 * a compiler, which costs 30 MB, and a packed install does not have that file.
 */
function takeBuiltConfig(): void {
  const built = readFileSync(join(packageRoot(), ".next", "required-server-files.json"), "utf8");
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify((JSON.parse(built) as { config: unknown }).config);
}

/** Next answers 500 to whatever a page throws. While the database is lost, that is an outage, as on the API. */
function markOutage(response: ServerResponse): void {
  const writeHead = response.writeHead.bind(response) as (status: number, ...rest: unknown[]) => ServerResponse;
  response.writeHead = (status: number, ...rest: unknown[]) =>
    writeHead(status === 500 && lastPass.failed ? 503 : status, ...rest);
}

export async function pageHandler(mode: PagesMode, httpServer: Server): Promise<RequestHandler> {
  if (mode === "none")
    return async (_, response) => void response.writeHead(404).end("This server was started with --no-pages.\n");

  // React and Next pick their build by this as they load.
  Object.assign(process.env, {
    NODE_ENV: mode === "built" ? "production" : "development",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  if (mode === "built") takeBuiltConfig();
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot(), dev: mode === "development", webpack: true, httpServer });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    setPolicy(request, response, mode === "development");
    markOutage(response);
    return handle(request, response);
  };
}
