import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { postOnce } from "./post-once";

async function post(answer, options) {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as any).port}/`;
  return postOnce({ url, headers: {}, body: "", timeoutSeconds: 20, ...options });
}

test("a reply that never ends is read up to the cap, with its headers", async () => {
  const endless = (response) => response.writeHead(429, { "retry-after": "7" }).write("x".repeat(100_000));
  const reply = { outcome: "answered", status: 429, headers: { "retry-after": "7" } };
  expect(await post(endless, { replyBytes: 10 })).toMatchObject({ ...reply, body: "xxxxxxxxxx" });
  expect(await post(endless, {})).toMatchObject({ ...reply, body: "" });
});

test("a reply that stalls keeps its status", async () => {
  const stalled = await post((response) => response.write("o"), { replyBytes: 10, timeoutSeconds: 1 });
  expect(stalled).toMatchObject({ outcome: "answered", status: 200, body: "o" });
});

test("silence ends at the time cap", async () => {
  expect(await post(() => undefined, { timeoutSeconds: 0.2 })).toMatchObject({ cause: "No answer within 0.2 s" });
});
