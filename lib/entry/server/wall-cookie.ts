import type { IncomingMessage, ServerResponse } from "node:http";
import type { Actor } from "@/lib/platform/access/actor";
import { actorFromToken } from "@/lib/platform/access/authenticate";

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

export function wallFromCookie(request: IncomingMessage): Promise<Actor | null> {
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
