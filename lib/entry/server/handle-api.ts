import { STATUS_CODES, type IncomingMessage, type ServerResponse } from "node:http";
import FindMyWay from "find-my-way";
import { Problem, STATUS_BY_CODE, isProblem, parseInput, problemAnswer } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { maskFields } from "@/lib/base/mask-secrets";
import { stopEarly } from "@/lib/base/stop-early";
import { requestError } from "@/lib/i18n/en/request-errors";
import { callerOf } from "@/lib/platform/access/actor";
import type { Call, Route } from "@/lib/platform/http/route";
import { asLines } from "./as-lines";
import { inTurn } from "./caller-turns";
import { asCollision, asOutage, refuseUnread } from "./failures";
import { admit, requireKnownOrigin, requireOriginWithCookie, requireOwnOrigin } from "./identify";
import { isForMcp } from "./pages";
import { readBytes, readJson } from "./read-body";

function send(response: ServerResponse, status: number, type: string, value: unknown): void {
  // Only where nothing else is accepted: many clients name text/plain beside JSON.
  const wantsLines = response.req.headers.accept === "text/plain";
  const body = wantsLines ? asLines(value) : JSON.stringify(value);
  const unread = (status === 413 || status === 429) && !response.req.complete;
  if (unread || status === 408) response.setHeader("connection", "close");
  response.writeHead(status, {
    "content-type": wantsLines ? "text/plain; charset=utf-8" : type,
    "content-length": Buffer.byteLength(body),
    "cache-control": "no-store",
  });
  if (unread) refuseUnread(response, body);
  else response.end(body);
}

function sendProblem(response: ServerResponse, error: unknown): void {
  if (!isProblem(error)) log.error(error, "A request failed.");
  if (response.headersSent) return void response.destroy();
  const status = isProblem(error) ? STATUS_BY_CODE[error.code] : 500;
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (isProblem(error) && error.retryAfterSeconds) response.setHeader("retry-after", error.retryAfterSeconds);
  send(response, status, "application/problem+json", { title: STATUS_CODES[status], status, ...problemAnswer(error) });
}

/** A parameter with no value counts as absent. */
function queryOf(url: string): Record<string, string> {
  const start = url.indexOf("?");
  return Object.fromEntries(
    [...new URLSearchParams(start < 0 ? "" : url.slice(start))].filter(([, value]) => value !== ""),
  );
}

/** What a caller sent, as its verb may see it. */
function withoutSecrets<Sent>(route: Route, sent: Sent): Sent {
  // What the other public routes take is a credential.
  if (route.who === "public" && !route.ping) return sent;
  // A job's name is checked when the job is made, and only a job's own calls name a new period. The notepad seals
  // what it has to give back.
  const lookedUp = ["job", ...(route.jobToken || route.ping ? [] : ["period"])];
  return maskFields(sent, [...lookedUp, "notepad", "notepadExpect", ...(route.verbatim ?? [])]);
}

async function bodyOf(route: Route, request: IncomingMessage): Promise<unknown> {
  if (route.bytes) return readBytes(request);
  return route.body && withoutSecrets(route, parseInput(stopEarly(route.body), await readJson(request)));
}

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Finds the route, admits the caller, parses, calls, answers. */
export function apiHandler(routes: Route[], publicUrl: string | undefined): RequestHandler {
  const router = FindMyWay({ maxParamLength: 8000, querystringParser: () => ({}) });
  for (const route of routes) router.on(route.method, route.path.replace(/\{(\w+)\}/g, ":$1"), () => undefined, route);

  function match(
    { method = "GET", url = "" }: IncomingMessage,
    response: ServerResponse,
  ): { route: Route; params: unknown } {
    // Ping and MCP clients join their addresses loosely, and often leave a slash at the end.
    const path = url.replace(/^(\/ping\/[^?]+|\/mcp)\/(?=\?|$)/, "$1");
    const found = router.find((method === "HEAD" ? "GET" : method) as Route["method"], path);
    if (found?.store) return { route: found.store as Route, params: { ...found.params } };
    const others = (["GET", "POST", "PUT", "PATCH", "DELETE"] as const).filter(
      (other) => router.find(other, path)?.store,
    );
    if (others.length === 0) throw new Problem("not_found", requestError("noRoute"));
    const allowed = others.join(", ");
    response.setHeader("allow", allowed);
    throw new Problem("method_not_allowed", requestError("wrongMethod", { allowed, method }));
  }

  return async (request, response) => {
    try {
      if (isForMcp(request)) requireKnownOrigin(request);
      const { route, params } = match(request, response);
      if (!route.ping) requireOwnOrigin(request, publicUrl);
      const actor = await admit(request, route);
      if (route.who !== "public") requireOriginWithCookie(request);
      const call: Call = {
        actor,
        params: route.params && parseInput(route.params, params),
        query: route.query && withoutSecrets(route, parseInput(route.query, queryOf(request.url ?? ""))),
        body: await bodyOf(route, request),
        now: new Date(),
        baseUrl: publicUrl ?? `http://${request.headers.host}`,
        request,
        response,
      };
      const result = await (route.who === "public" || route.outOfTurn || route.upload
        ? route.handle(call)
        : inTurn(callerOf(actor), () => route.handle({ ...call, now: new Date() })));
      if (!response.headersSent) send(response, route.status ?? 200, "application/json", result ?? {});
    } catch (error) {
      sendProblem(response, asOutage(error) ?? asCollision(error) ?? error);
    }
  };
}
