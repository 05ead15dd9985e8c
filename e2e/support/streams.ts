import { once } from "node:events";
import { get } from "node:http";
import { onTestFinished } from "vitest";
import type { ServerApi } from "./api";

function endOfTest(): AbortSignal {
  const ending = new AbortController();
  onTestFinished(() => ending.abort());
  return ending.signal;
}

/** Reads a server's events until `signal`. Gives the data of those of one name that have come so far. */
export async function listenTo(server: ServerApi, path: string, event: string, signal = endOfTest()): Promise<any[]> {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  // When `fetch` is aborted it opens a spare connection, which a server that is stopping then waits for.
  const request = get(`${server.url}/api/v1${path}`, { headers, signal, agent: false }).on("error", () => undefined);
  const [response] = await once(request, "response");
  const heard: any[] = [];
  void (async () => {
    let rest = "";
    for await (const part of response.setEncoding("utf8")) {
      const blocks = (rest + part).split("\n\n");
      rest = blocks.pop()!;
      const start = `event: ${event}\ndata: `;
      for (const block of blocks) if (block.startsWith(start)) heard.push(JSON.parse(block.slice(start.length)));
    }
  })().catch(() => undefined);
  return heard;
}
