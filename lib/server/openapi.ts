import { z } from "zod";
import { type ZodOpenApiOperationObject, type ZodOpenApiPathsObject, createDocument } from "zod-openapi";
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

function operation(route: Route): ZodOpenApiOperationObject {
  const json = route.body && { "application/json": { schema: route.bodyShape ?? route.body } };
  const content = route.bytes ? { "application/octet-stream": {} } : json;
  return {
    summary: route.summary,
    description: callers(route),
    security: route.who === "public" ? [] : [{ token: [] }],
    requestParams: { ...(route.params && { path: route.params }), ...(route.query && { query: route.query }) },
    requestBody: content && { content },
    responses: {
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
