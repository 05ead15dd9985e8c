import { readFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { isProblem } from "@/lib/base/errors";
import { packageRoot } from "@/lib/base/package-root";
import { parseJson } from "@/lib/entry/server/read-body";
import type { Call } from "@/lib/platform/http/route";
import { INSTRUCTIONS, registerTools } from "./tools";

const { version } = JSON.parse(readFileSync(join(packageRoot(), "package.json"), "utf8")) as { version: string };

/** The library refuses curl's default headers. As in the rest of the API, the body and the reply are JSON whatever they say. */
function asMcpRequest({ headers: { "mcp-protocol-version": revision } }: Call["request"]): Request {
  const headers = new Headers({ accept: "application/json, text/event-stream", "content-type": "application/json" });
  if (revision) headers.set("mcp-protocol-version", String(revision));
  return new Request("http://localhost/mcp", { method: "POST", headers });
}

/** Each request has a server of its own and no session, so any of several servers can take the next one. */
export async function serveMcp(call: Call): Promise<void> {
  const { request, response } = call;
  response.setHeader("cache-control", "no-store");
  let message: unknown;
  try {
    message = parseJson(call.body as Buffer);
  } catch (error) {
    if (!isProblem(error)) throw error;
    const answer = { jsonrpc: "2.0", id: null, error: { code: ErrorCode.ParseError, message: error.message } };
    return void response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(answer));
  }

  const server = new McpServer({ name: "resumegate", title: "Resumegate", version }, { instructions: INSTRUCTIONS });
  registerTools(server, call);
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on("close", () => void server.close());
  await server.connect(transport);
  const reply = await transport.handleRequest(asMcpRequest(request), { parsedBody: message });
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
}
