import type { Server } from "node:http";
import { packageRoot } from "@/lib/package-root";
import type { RequestHandler } from "./handle-api";

export type PagesMode = "built" | "development" | "none";

export async function pageHandler(mode: PagesMode, httpServer: Server): Promise<RequestHandler> {
  if (mode === "none")
    return async (_, response) => void response.writeHead(404).end("This server was started with --no-pages.\n");

  // React and Next pick their build by this as they load.
  Object.assign(process.env, {
    NODE_ENV: mode === "built" ? "production" : "development",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot(), dev: mode === "development", webpack: true, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}
