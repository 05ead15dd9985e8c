import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { TILE_KINDS, type Wall } from "@/lib/protocol/wall";

/** No two are alike: names, owners and states come and go, so whatever the page kept of one would add up. */
function varied(wall: Wall, n: number): Wall {
  return {
    ...wall,
    at: new Date(Date.parse(wall.at) + n * 2000).toISOString(),
    counts: { ...wall.counts, unknown: n },
    stops: wall.stops.map((stop, at) => (at === 0 ? { ...stop, job: `job ${n}`, owner: `owner ${n}` } : stop)),
    tiles: wall.tiles!.map((tile, at) => (at === 0 ? [`new ${n}`, TILE_KINDS[n % TILE_KINDS.length]!] : tile)),
  };
}

/**
 * The server sends at most five updates a second, which would take half an hour. So this stands in front of it, and
 * sends variations of its wall down a real stream, each as soon as the page has drawn the one before.
 */
export async function replayWall(page: Page, serverUrl: string, wall: Wall) {
  let stream: ServerResponse | undefined;
  let [sent, wanted, reached] = [0, 0, () => {}];
  const sendNext = () => stream!.write(`event: wall\ndata: ${JSON.stringify(varied(wall, ++sent))}\n\n`);
  const front = createServer((incoming, outgoing) => {
    if (incoming.url === "/api/v1/wall/events") {
      stream = outgoing.writeHead(200, { "content-type": "text/event-stream" });
      return void sendNext();
    }
    request(serverUrl + incoming.url, { headers: incoming.headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    ).end();
  });
  await once(front.listen(0, "127.0.0.1"), "listening");

  await page.goto(`http://127.0.0.1:${(front.address() as AddressInfo).port}/wall`);
  await page.locator("[data-wall=live]").waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Runtime.enable");
  await devtools.send("Runtime.addBinding", { name: "drawn" });
  devtools.on("Runtime.bindingCalled", ({ name }) => name === "drawn" && (sent < wanted ? sendNext() : reached()));
  await page.evaluate(
    `void new MutationObserver(() => drawn("")).observe(document.querySelector("main"), { attributeFilter: ["data-read-at"] })`,
  );

  return {
    /** What the page holds after this many more updates, once its garbage is collected. */
    async after(updates: number) {
      wanted = sent + updates;
      await new Promise<void>((resolve) => ((reached = resolve), sendNext()));
      await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
      await devtools.send("HeapProfiler.collectGarbage");
      const { usedSize } = await devtools.send("Runtime.getHeapUsage");
      const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
      return { heapBytes: usedSize, nodes, listeners: jsEventListeners };
    },
    stop: () => front.close().closeAllConnections(),
  };
}
