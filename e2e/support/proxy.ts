import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** `forward` sends the request on, with another token if it is given one. */
export type Meddler = (
  path: string,
  forward: (token?: string) => Promise<Response>,
  body: string,
) => Promise<Response | "drop">;

/** Stands between a runner and the real server, to make things happen between two of its requests. */
export async function startProxy(url: string, meddle: Meddler) {
  const between = createServer(async (request, response) => {
    // The sender may be killed half-way.
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const forward = (token?: string) => {
      const authorization = token ? `Bearer ${token}` : request.headers.authorization!;
      // A kept connection would break the first call after a restart.
      const { accept = "*/*" } = request.headers;
      const headers = { authorization, accept, "content-type": "application/json", connection: "close" };
      return fetch(`${url}${request.url}`, { method: request.method, headers, body: body || undefined });
    };
    const answer = await meddle(request.url!, forward, body);
    if (answer === "drop") response.destroy();
    else response.writeHead(answer.status).end(await answer.text());
  });
  await once(between.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(between.address() as AddressInfo).port}`,
    close: () => between.close().closeAllConnections(),
  };
}
