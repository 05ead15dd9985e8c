// The yardstick: the least that a durable HTTP server can do. It appends each body to a file, syncs, and answers.
import { open } from "node:fs/promises";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";

const file = await open(process.argv[2] ?? "", "a");
let waiting: { body: Buffer; response: ServerResponse }[] = [];
let syncing = false;

/** Requests that arrive together share a sync, as they share a commit in Resumegate. */
async function drain(): Promise<void> {
  syncing = true;
  while (waiting.length > 0) {
    const group = waiting;
    waiting = [];
    await file.writev(group.map(({ body }) => body));
    await file.sync();
    for (const { response } of group) response.end("{}");
  }
  syncing = false;
}

const server = createServer((request, response) => {
  const parts: Buffer[] = [];
  request.on("data", (part: Buffer) => parts.push(part));
  request.on("end", () => {
    waiting.push({ body: Buffer.concat(parts), response });
    if (!syncing) void drain();
  });
});
server.listen(0, "127.0.0.1", () =>
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
