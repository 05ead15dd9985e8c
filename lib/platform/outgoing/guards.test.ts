import { EventEmitter } from "node:events";
import { afterAll, expect, test, vi } from "vitest";
import { mailOnce } from "./mail-once";
import { postOnce } from "./post-once";

// Nothing here can reach a network: names are resolved from this table, and a connection is only a look-up.
const fake = vi.hoisted(() => ({
  names: { "near.test": ["192.0.2.1", "169.254.1.2"], "far.test": ["192.0.2.1"] } as Record<string, string[]>,
  open: null as any,
}));
vi.mock("node:dns", () => ({
  lookup: (host, _, done) =>
    done(
      null,
      fake.names[host].map((address) => ({ address, family: 4 })),
    ),
}));
vi.mock("node:net", async (real) => ({ ...(await real()), connect: (options) => fake.open(options.host, options) }));
vi.mock("node:http", () => ({ request: (url, options) => fake.open(new URL(url).hostname, options) }));
// This worker goes on to other files.
afterAll(() => ["node:dns", "node:net", "node:http"].forEach((name) => vi.doUnmock(name)));

fake.open = (host, { lookup }) => {
  const connection = Object.assign(new EventEmitter(), { end() {}, destroy() {} });
  setImmediate(() => {
    const end = (error) => connection.emit("error", error ?? Object.assign(new Error(), { code: "LET_THROUGH" }));
    if (host in fake.names) lookup(host, { all: true }, end);
    else end(null);
    connection.emit("close");
  });
  return connection;
};

test.each([
  ["169.254.1.2", "The address is link-local"],
  ["near.test", "The address is link-local"],
  ["far.test", "LET_THROUGH"],
])("%s, by mail and by HTTP: %s", async (host, cause) => {
  expect(await mailOnce({ host, port: 25, security: "none" }, {}, 5)).toMatchObject({ cause });
  expect(await postOnce({ url: `http://${host}/`, headers: {}, body: "", timeoutSeconds: 5 })).toMatchObject({ cause });
});
