import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { useServer } from "../support/stops";

const server = useServer({ env: { RESUMEGATE_STALL_SECONDS: "2", RESUMEGATE_STREAMS_PER_TOKEN: "2" } });

/** Sends the beginning of a body and no more. */
async function unfinished(path: string, headers: Record<string, string | number>, part: string) {
  const authorization = `Bearer ${server.adminToken}`;
  const call = request(server.url + path, { method: "POST", headers: { authorization, ...headers } });
  call.write(part);
  const [answer] = await once(call, "response");
  const { status, detail } = JSON.parse(await text(answer));
  call.on("error", () => undefined).destroy();
  return `${status} ${detail}`;
}

test("a body that is too large is refused without waiting for its end", async () => {
  expect(await unfinished("/api/v1/records", { "content-length": 6_000_000 }, "{")).toMatch(/^413 .*5 MB/);
  expect(await unfinished("/api/v1/records", {}, " ".repeat(6_000_000))).toMatch(/^413 .*5 MB/);
});

test("JSON is refused past 64 levels, and brackets in text are no levels", async () => {
  const send = (levels: number) => {
    const extra = "[".repeat(levels - 1) + "]".repeat(levels - 1);
    return server.api("POST", "/records", { raw: `{"job":"a","runId":"1","log":"\\"${"[".repeat(99)}","x":${extra}}` });
  };
  expect((await send(64)).json.accepted).toBe(1);
  for (const levels of [65, 1_000_000])
    expect((await send(levels)).json).toMatchObject({ status: 400, detail: expect.stringContaining("64 levels") });
});

test("stalled headers, records, files and pings get 408", async () => {
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
  socket.write("POST /api/v1/records HTTP/1.1\r\nHost: localhost\r\n");
  const paths = ["/api/v1/records", "/api/v1/imports", "/ping/key/slug"];
  const [headers, ...bodies] = await Promise.all([
    text(socket),
    ...paths.map((path) => unfinished(path, { "content-length": 100 }, "{")),
  ]);
  expect(headers).toMatch(/^HTTP\/1.1 408/);
  expect(bodies).toEqual(paths.map(() => expect.stringMatching(/^408 No more of the body came for 2 s/)));
});

test("a token's streams and long polls are counted together, apart from another's, until they close", async () => {
  const [noisy, quiet] = [await server.person("responder"), await server.person("responder")];
  const open = (path: string, { token }: { token: string }) =>
    fetch(`${server.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
  const poll = () =>
    server.api("POST", "/orders/wait", { token: noisy.token, body: { agent: "a", jobs: ["a"], waitSeconds: 0 } });

  const streams = [await open("/events", noisy), await open("/wall/events", noisy), await open("/events", quiet)];
  expect(streams.map(({ status }) => status)).toEqual([200, 200, 200]);
  for (const { status, headers } of [await open("/events", noisy), await poll()])
    expect([status, headers.get("retry-after")]).toEqual([429, "5"]);

  await streams.shift()!.body!.cancel();
  await expect.poll(async () => (await poll()).status).toBe(200);
  await expect.poll(async () => (await poll()).status).toBe(200);
  for (const { body } of streams) await body!.cancel();
});
