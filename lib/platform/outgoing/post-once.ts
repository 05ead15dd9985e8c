import { request as httpRequest, type Agent, type IncomingHttpHeaders } from "node:http";
import { request as httpsRequest } from "node:https";
import { because, type Cause } from "@/lib/base/cause";
import { statements, type Phrase } from "@/lib/base/statement";
import { serverNotes } from "@/lib/i18n/en/server-notes";
import { LINK_LOCAL, guardedLookup, isLinkLocal } from "./link-local";

const say = statements("hostSays.server", serverNotes);

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** As much of it as was asked for, and came in time. */
  body: string;
}

export type Delivery =
  | ({ outcome: "answered" } & Reply)
  /** `not_sent`: no connection was made, so the receiver certainly has nothing. */
  | ({ outcome: "not_sent" | "unanswered" } & Cause);

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
  timeoutSeconds: number;
  /** How much of the reply's body to read. None, unless given. */
  replyBytes?: number;
  /** For a receiver with certificates of its own. It must keep no connection open, and go through no proxy. */
  agent?: Agent;
}

/** The server's only way out over HTTP: one request on a new connection, no redirect, no retry. */
function requestOnce(
  method: "GET" | "POST",
  { url, headers, body, timeoutSeconds, replyBytes = 0, agent }: Post,
): Promise<Delivery> {
  const { hostname, protocol } = new URL(url);
  if (isLinkLocal(hostname)) return Promise.resolve({ outcome: "not_sent", ...because(LINK_LOCAL) });
  const secure = protocol === "https:";

  return new Promise((resolve) => {
    let [connected, answered] = [false, false];
    const request = (secure ? httpsRequest : httpRequest)(url, {
      method,
      headers,
      agent: agent ?? false,
      lookup: guardedLookup,
    });
    const fail = (cause: Phrase): void => {
      const outcome = connected ? "unanswered" : "not_sent";
      if (!answered) resolve({ outcome, ...because(cause) });
    };
    const timer = setTimeout(() => {
      fail(say("noAnswer", { seconds: timeoutSeconds }));
      request.destroy();
    }, timeoutSeconds * 1000);
    request.on("socket", (socket) => socket.once(secure ? "secureConnect" : "connect", () => (connected = true)));
    request.on("response", (response) => {
      answered = true;
      const chunks: Buffer[] = [];
      let length = 0;
      response.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        length += chunk.length;
        if (length >= replyBytes) response.destroy();
      });
      // A body that breaks off takes nothing from the status that came before it.
      response.on("close", () => {
        const read = Buffer.concat(chunks, Math.min(length, replyBytes));
        resolve({ outcome: "answered", status: response.statusCode ?? 0, headers: response.headers, body: `${read}` });
      });
      if (replyBytes === 0) response.destroy();
    });
    // The code, where there is one: a message would name the address, which only admins may see.
    request.on("error", (error: NodeJS.ErrnoException) =>
      fail(error.code ?? (error.message === LINK_LOCAL.text ? LINK_LOCAL : error.message)),
    );
    request.on("close", () => {
      clearTimeout(timer);
      fail(say("connectionClosed"));
    });
    request.end(body);
  });
}

export function postOnce(post: Post): Promise<Delivery> {
  return requestOnce("POST", post);
}

export function getOnce(get: Omit<Post, "body">): Promise<Delivery> {
  return requestOnce("GET", { ...get, body: "" });
}
