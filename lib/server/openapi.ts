import { z } from "zod";
import {
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
  createDocument,
} from "zod-openapi";
import type { Route } from "./route";

const problem = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem" });

function callers({ who, jobToken, wallToken }: Route): string {
  if (who === "public") return "Needs no token.";
  if (who === "anyone") return "Any token or session.";
  if (wallToken) return `Needs the role ${who} or above, or a wall token.`;
  return `Needs the role ${who} or above${jobToken ? ", or a job token for the job" : ""}.`;
}

const plainText = (description: string): ZodOpenApiResponseObject => ({ description, content: { "text/plain": {} } });

const PING_RESPONSES = {
  200: plainText("`OK`: it is on disk."),
  201: plainText("`Created`: so is the job that `create=1` made."),
  400: plainText("`invalid url format`, `invalid uuid format`, `invalid stage` or `invalid period`."),
  404: plainText("`not found`."),
  409: plainText("`ambiguous slug`."),
};

function operation(route: Route): ZodOpenApiOperationObject {
  const json = route.body && { "application/json": { schema: route.bodyShape ?? route.body } };
  const log = route.ping && route.method !== "GET" ? { "*/*": {} } : undefined;
  const content = route.bytes || route.upload ? { "application/octet-stream": {} } : (json ?? log);
  return {
    summary: route.summary,
    description: callers(route),
    security: route.who === "public" ? [] : [{ token: [] }],
    requestParams: { ...(route.params && { path: route.params }), ...(route.query && { query: route.query }) },
    requestBody: content && { content },
    responses: route.ping
      ? PING_RESPONSES
      : {
          [route.status ?? 200]: { description: "Done." },
          default: {
            description: "Refused, with the cause.",
            content: { "application/problem+json": { schema: problem } },
          },
        },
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
