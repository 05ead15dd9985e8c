import { lookup } from "node:dns";
import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { isLinkLocal } from "./link-local";

export type Delivery =
  | { outcome: "answered"; status: number }
  /** `not_sent`: no connection was made, so the receiver certainly has nothing. */
  | { outcome: "not_sent" | "unanswered"; cause: string };

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeoutSeconds: number;
}

const LINK_LOCAL = "The address is link-local";

/** Checks the very addresses that the socket will use, so that a name cannot resolve one way for us and another for it. */
const guardedLookup: LookupFunction = (host, options, done) =>
  lookup(host, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    done(error ?? (addresses.some(isLinkLocal) ? new Error(LINK_LOCAL) : null), found, family);
  });

/** The only way out of the server: one request on a new connection, no redirect, no retry, and no reading of the reply's body. */
export function postOnce({ url, headers, body, timeoutSeconds }: Post): Promise<Delivery> {
  const { hostname, protocol } = new URL(url);
  if (isLinkLocal(hostname)) return Promise.resolve({ outcome: "not_sent", cause: LINK_LOCAL });
  const secure = protocol === "https:";

  return new Promise((resolve) => {
    let connected = false;
    const request = (secure ? httpsRequest : httpRequest)(url, {
      method: "POST",
      headers,
      agent: false,
      lookup: guardedLookup,
    });
    const timer = setTimeout(
      () => request.destroy(new Error(`No answer within ${timeoutSeconds} s`)),
      timeoutSeconds * 1000,
    );
    request.on("socket", (socket) => socket.once(secure ? "secureConnect" : "connect", () => (connected = true)));
    request.on("response", (response) => {
      resolve({ outcome: "answered", status: response.statusCode ?? 0 });
      response.destroy();
    });
    // The code, where there is one: a message would name the address, which only admins may see.
    request.on("error", (error: NodeJS.ErrnoException) =>
      resolve({ outcome: connected ? "unanswered" : "not_sent", cause: error.code ?? error.message }),
    );
    request.on("close", () => {
      clearTimeout(timer);
      resolve({ outcome: "unanswered", cause: "The connection closed" });
    });
    request.end(body);
  });
}
