import { ServerResponse, type IncomingMessage, type Server } from "node:http";
import { packageRoot } from "@/lib/base/package-root";
import { lastPass } from "@/lib/features/watcher/health";
import { setPolicy } from "./content-security-policy";
import type { RequestHandler } from "./handle-api";

export type PagesMode = "built" | "development" | "none";

export const isForMcp = ({ url = "" }: IncomingMessage): boolean => /^\/mcp\/?(\?|$)/.test(url);

export const isForPages = (request: IncomingMessage): boolean =>
  !/^\/(api|ping)\//.test(request.url ?? "") && !isForMcp(request);

/** Next answers 500 to whatever a page throws. While the database is lost, that is an outage, as on the API. */
export class OutageAwareResponse extends ServerResponse {
  override writeHead(status: number, ...rest: unknown[]): this {
    const isOutage = status === 500 && lastPass.failed && isForPages(this.req);
    return super.writeHead(isOutage ? 503 : status, ...(rest as []));
  }
}

export async function pageHandler(mode: PagesMode, httpServer: Server): Promise<RequestHandler> {
  if (mode === "none")
    return async (_, response) => void response.writeHead(404).end("This server was started with --no-pages.\n");

  // React and Next pick their build by this as they load.
  Object.assign(process.env, {
    NODE_ENV: mode === "built" ? "production" : "development",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot(), dev: mode === "development", httpServer });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    setPolicy(request, response, mode === "development");
    return handle(request, response);
  };
}
