import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

type Meddler = (path: string, forward: () => Promise<Response>, body: string) => Promise<Response | "drop">;

/** Stands between a runner and the real server, to make things happen between two of its requests. */
export async function proxyTo(url: string, meddle: Meddler): Promise<Record<string, string>> {
  const between = createServer(async (request, response) => {
    const body = await text(request);
    const headers = { authorization: request.headers.authorization!, "content-type": "application/json" };
    const forward = () => fetch(`${url}${request.url}`, { method: request.method, headers, body: body || undefined });
    const answer = await meddle(request.url!, forward, body);
    if (answer === "drop") response.destroy();
    else response.writeHead(answer.status).end(await answer.text());
  });
  await once(between.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => between.close().closeAllConnections());
  return { RESUMEGATE_URL: `http://127.0.0.1:${(between.address() as AddressInfo).port}` };
}
