import { once } from "node:events";
import { type IncomingHttpHeaders, createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** Undefined where the body is not JSON. */
  json: any;
  at: number;
  /** What it was answered with, once it has been. */
  status?: number;
}

export type Answer = { status: number; headers?: Record<string, string>; body?: string | object } | "hang";
export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A local HTTP server that keeps what it is sent. Set `answer` to make it fail, limit or hang. */
export async function startReceiver(answer: (request: Received) => Answer | Promise<Answer> = () => ({ status: 200 })) {
  const server = createServer(async (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    await new Promise((resolve) => request.on("end", resolve));
    const text = Buffer.concat(chunks).toString();
    const received: Received = {
      path: request.url!,
      headers: request.headers,
      text,
      json: parsed(text),
      at: Date.now(),
    };
    receiver.requests.push(received);
    const reply = await receiver.answer(received);
    if (reply === "hang") return;
    received.status = reply.status;
    response.writeHead(reply.status, reply.headers);
    response.end(typeof reply.body === "object" ? JSON.stringify(reply.body) : reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const receiver = {
    url,
    answer,
    requests: [] as Received[],
    /** The body for `POST /channels` of a webhook channel that posts to `/<name>` here. */
    channel: (name: string, rules: object = {}) => ({
      name,
      kind: "webhook" as const,
      settings: { url: `${url}/${encodeURIComponent(name)}` },
      rules: { summaryAt: null, ...rules },
    }),
    /** The messages that it took, from one such channel or all: `{id, key, event, urgent, title, lines, link, about}`. */
    messages: (name?: string): any[] =>
      receiver.requests
        .filter(({ path, status = 500 }) => status < 300 && (!name || path === `/${encodeURIComponent(name)}`))
        .map(({ json }) => json.data),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}
