import type { IncomingMessage, ServerResponse } from "node:http";
import { Problem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { publicUrl as serverUrl } from "@/lib/base/public-url";
import { requestError } from "@/lib/i18n/en/request-errors";
import { requireAssistant, requireRole } from "@/lib/platform/access/actor";
import { actorFromToken, personFromHeaders } from "@/lib/platform/access/authenticate";
import { clientAddress } from "@/lib/platform/access/client-address";
import { accessSettings } from "@/lib/platform/access/settings";
import type { RouteSpec } from "@/lib/platform/http/route";
import type { Actor } from "@/lib/protocol/access";

/** The longest that browsers keep a cookie. Each time the wall connects, it begins again. */
const KEEP_SECONDS = 400 * 86_400;

export function wallCookie({ headers }: IncomingMessage): string | undefined {
  return /(?:^|;\s*)resumegate-wall=([\w-]+)/.exec(headers.cookie ?? "")?.[1];
}

/** Any other kind of token counts for nothing here. */
export async function wallFromToken(token: string | undefined): Promise<Actor | null> {
  const actor = token ? await actorFromToken(token) : null;
  return actor?.kind === "wall" ? actor : null;
}

function wallFromCookie(request: IncomingMessage): Promise<Actor | null> {
  return wallFromToken(wallCookie(request));
}

/** The cookie holds the token itself, so revoking one ends the other. */
export function setWallCookie(response: ServerResponse, token: string, baseUrl: string): void {
  const secure = baseUrl.startsWith("https:") ? "; Secure" : "";
  response.setHeader(
    "set-cookie",
    `resumegate-wall=${token}; Path=/api/v1/wall; Max-Age=${KEEP_SECONDS}; HttpOnly; SameSite=Lax${secure}`,
  );
}

/** The headers that sign-in reads. */
export function sessionHeaders({ headers }: IncomingMessage): Headers {
  return new Headers({ cookie: headers.cookie ?? "", "user-agent": headers["user-agent"] ?? "" });
}

/** Any other scheme belongs to a proxy in front of us, and the browser's cookie still says who it is. */
function bearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer\s+(.*)$/i.exec(headers.authorization ?? "")?.[1];
}

export async function identify(request: IncomingMessage): Promise<Actor | null> {
  const token = bearerToken(request);
  if (token !== undefined) return actorFromToken(token);
  return request.headers.cookie ? personFromHeaders(sessionHeaders(request)) : null;
}

let warnedOfProxy = false;

export function addressOf({ socket, headers }: IncomingMessage): string {
  const forwardedFor = String(headers["x-forwarded-for"] ?? "");
  const { trustedProxies } = accessSettings();
  if (forwardedFor && trustedProxies.rules.length === 0 && !warnedOfProxy) {
    warnedOfProxy = true;
    log.warn("A request came through a proxy. Set RESUMEGATE_TRUSTED_PROXIES, or everyone counts as one address.");
  }
  return clientAddress(socket.remoteAddress ?? "", forwardedFor, trustedProxies);
}

/** A browser sends its cookie whichever site asks it to, but always says which site that was. */
export function requireOwnOrigin({ method, headers }: IncomingMessage, publicUrl: string | undefined): void {
  if (method === "GET" || headers.origin === undefined || headers["sec-fetch-site"] === "same-origin") return;
  const from = URL.canParse(headers.origin) ? new URL(headers.origin) : null;
  if (from && (from.host === headers.host || from.origin === (publicUrl && new URL(publicUrl).origin))) return;
  throw new Problem("forbidden", requestError("otherSite"));
}

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** MCP asks for this against DNS rebinding, where the Host header names the other site too. */
export function requireKnownOrigin({ headers: { origin, host } }: IncomingMessage): void {
  if (origin === undefined || origin === new URL(serverUrl.value).origin) return;
  const from = URL.canParse(origin) ? new URL(origin) : null;
  if (from && from.host === host && LOOPBACK.includes(from.hostname)) return;
  throw new Problem("forbidden", requestError("otherSite"));
}

/** A write by cookie that names no site at all cannot be told from another site's, as behind a proxy that strips headers. */
export function requireOriginWithCookie(request: IncomingMessage): void {
  const { method, headers } = request;
  if (method === "GET" || method === "HEAD" || headers.origin !== undefined) return;
  if (headers["sec-fetch-site"] === "same-origin" || bearerToken(request) !== undefined) return;
  throw new Problem("forbidden", requestError("noOrigin"));
}

const NOBODY: Actor = { kind: "system", id: "nobody", name: "Nobody" };

export async function admit(
  request: IncomingMessage,
  { who, jobToken, wallToken, assistantToken }: Pick<RouteSpec, "who" | "jobToken" | "wallToken" | "assistantToken">,
): Promise<Actor> {
  if (who === "public") return NOBODY;
  const actor = (await identify(request)) ?? (wallToken && (await wallFromCookie(request)));
  if (!actor) throw new Problem("unauthenticated", requestError("notSignedIn"));
  const byToken =
    (jobToken && actor.kind === "job") ||
    (wallToken && actor.kind === "wall") ||
    (assistantToken && actor.kind === "assistant");
  if (who === "assistant") requireAssistant(actor);
  else if (who !== "anyone" && !byToken) requireRole(actor, who);
  return actor;
}
