import type { ClientRequest, IncomingMessage } from "node:http";
import { createRequire } from "node:module";

export interface Exchanged {
  status: number;
  text: string;
}

interface Request {
  method: string;
  token: string;
  body?: unknown;
  signal?: AbortSignal;
  /** For the whole exchange. */
  seconds: number;
}

/** Neither `fetch` nor an `import` of node:http, which touches every export: both load an HTTP library that is slow to start. */
export function loadHttp(secure = false): typeof import("node:http") {
  return createRequire(process.execPath)(secure ? "node:https" : "node:http") as typeof import("node:http");
}

export function exchange(url: string, { method, token, body, signal, seconds }: Request): Promise<Exchanged> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  let timer: NodeJS.Timeout;
  return new Promise<Exchanged>((resolve, reject) => {
    const read = (response: IncomingMessage): void => {
      let text = "";
      response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
      response.on("error", reject).on("end", () => resolve({ status: response.statusCode ?? 0, text }));
    };
    // No kept connection: one that the server closed during a long stage would look like an outage.
    const options = { method, headers, signal, agent: false };
    const request: ClientRequest = loadHttp(/^https:/i.test(url)).request(url, options, read);
    timer = setTimeout(() => request.destroy(new Error(`no answer within ${seconds} s`)), seconds * 1000);
    request.on("error", reject).end(body === undefined ? undefined : JSON.stringify(body));
  }).finally(() => clearTimeout(timer));
}
