import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponsesObject,
} from "zod-openapi";
import type { Route } from "@/lib/platform/http/route";
import { ANSWERS, PING_ANSWERS, REFUSAL, SOME_JSON } from "./answers";

function callers({ who, jobToken, wallToken, assistantToken }: Route): string {
  if (who === "public") return "Needs no token.";
  if (who === "anyone") return "Any token or session.";
  if (who === "assistant") return "Needs an assistant token.";
  if (assistantToken) return `Needs the role ${who} or above, or an assistant token for the job.`;
  if (wallToken) return `Needs the role ${who} or above, or a wall token.`;
  return `Needs the role ${who} or above${jobToken ? ", or a job token for the job" : ""}.`;
}

function responses({ method, path, ping, status: usual }: Route): ZodOpenApiResponsesObject {
  if (ping) return { ...PING_ANSWERS, default: REFUSAL };
  const { status, ...answer }: (typeof ANSWERS)[string] = ANSWERS[`${method} ${path}`] ?? SOME_JSON;
  return { [status ?? usual ?? 200]: answer, default: REFUSAL };
}

function operation(route: Route): ZodOpenApiOperationObject {
  const schema = route.bodyShape ?? route.body;
  const json = schema && { "application/json": { schema } };
  const log = route.ping && route.method !== "GET" ? { "*/*": {} } : undefined;
  const content = json ?? (route.bytes || route.upload ? { "application/octet-stream": {} } : log);
  return {
    summary: route.summary,
    description: callers(route),
    security: route.who === "public" ? [] : [{ token: [] }],
    requestParams: { ...(route.params && { path: route.params }), ...(route.query && { query: route.query }) },
    requestBody: content && { content },
    responses: responses(route),
  };
}

export function openApiDocument(routes: Route[]): unknown {
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  return createDocument({
    openapi: "3.1.0",
    info: { title: "Resumegate", version: "1" },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths,
  });
}
