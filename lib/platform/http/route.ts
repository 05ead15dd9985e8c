import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { identifier, jobName } from "@/lib/base/fields";
import type { Role, Actor } from "@/lib/protocol/access";

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export interface Call<Body = unknown, Query = unknown, Params = unknown> {
  actor: Actor;
  body: Body;
  query: Query;
  params: Params;
  now: Date;
  /** The address to put in links. */
  baseUrl: string;
  request: IncomingMessage;
  response: ServerResponse;
}

export interface RouteSpec<
  Body = z.ZodType | undefined,
  Query = z.ZodObject | undefined,
  Params = z.ZodObject | undefined,
> {
  summary: string;
  /** The least role. `public` needs nothing, and `anyone` any token or session, and `assistant` such a token. The verb checks again. */
  who: Role | "public" | "anyone" | "assistant";
  /** A job token may call it too, for its own jobs. */
  jobToken?: true;
  /** A wall token may call it too, or the cookie that it was swapped for. */
  wallToken?: true;
  /** An assistant token may call it too, for its own jobs. */
  assistantToken?: true;
  body?: Body;
  /** Fields of the body or query that are not masked: a secret that is given on purpose, or text that is not stored. */
  verbatim?: readonly string[];
  /** For the OpenAPI document, where `body` does its own parsing. */
  bodyShape?: z.ZodType;
  /** The route is given the body's bytes: a file, or JSON that it parses itself. */
  bytes?: true;
  /** The body is a large file, which the route reads itself. */
  upload?: true;
  /** The address is the credential, so any site may call it. The route reads the body and answers in plain text itself. */
  ping?: true;
  /** It takes none of its caller's turns: it has a fair queue of its own, or mostly waits. */
  outOfTurn?: true;
  query?: Query;
  params?: Params;
  status?: 201;
}

export interface Route extends RouteSpec {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With `{name}` for a parameter, as OpenAPI writes it. */
  path: string;
  /** What it returns is sent as JSON, unless it has begun the response itself. */
  handle(call: Call): unknown;
}

type RouteMaker = <
  Body extends z.ZodType | undefined = undefined,
  Query extends z.ZodObject | undefined = undefined,
  Params extends z.ZodObject | undefined = undefined,
>(
  path: string,
  spec: RouteSpec<Body, Query, Params>,
  handle: (call: Call<Parsed<Body>, Parsed<Query>, Parsed<Params>>) => unknown,
) => Route;

function maker(method: Route["method"]): RouteMaker {
  return (path, spec, handle) => ({ ...spec, method, path, handle: handle as Route["handle"] });
}

export const get = maker("GET");
export const post = maker("POST");
export const put = maker("PUT");
export const patch = maker("PATCH");
export const remove = maker("DELETE");

export const byId = z.object({ id: identifier });
export const byJob = z.object({ job: jobName });

/** What a job's host does. A person can do it too, to stand in for one. */
export const FOR_HOSTS = { who: "responder", jobToken: true } as const;
