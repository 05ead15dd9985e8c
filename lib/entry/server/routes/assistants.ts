import { z } from "zod";
import { blankFinding } from "@/lib/core/probes/assistant-findings";
import { byId, post, type Route } from "@/lib/platform/http/route";

export const assistantRoutes: Route[] = [
  post(
    "/mcp",
    {
      summary: "The MCP server for AI assistants, over Streamable HTTP",
      who: "assistant",
      bytes: true,
      bodyShape: z.looseObject({ jsonrpc: z.literal("2.0") }),
      outOfTurn: true,
    },
    async (call) => (await import("@/lib/entry/server/mcp/serve")).serveMcp(call),
  ),
  post(
    "/api/v1/findings/{id}/blank",
    { summary: "Erase the text of an assistant's finding", who: "admin", params: byId },
    ({ actor, params, now }) => blankFinding(actor, params.id, now),
  ),
];
