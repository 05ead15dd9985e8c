import { once } from "node:events";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";

/** Stands between a server and its PostgreSQL. `refusing` drops each connection, and `silent` drops each byte. */
export async function startDatabaseProxy(databaseUrl: string) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let mode: "open" | "refusing" | "silent" = "open";
  let losesCommit = false;
  const proxy = createServer({ noDelay: true }, (near) => {
    if (mode === "refusing") return void near.resetAndDestroy();
    const far = connect({ port: Number(port || 5432), host: hostname, noDelay: true });
    near.on("data", (bytes) => {
      if (!losesCommit || !bytes.includes("COMMIT")) return;
      losesCommit = false;
      far.prependOnceListener("data", () => near.destroy());
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.on("data", (bytes) => mode === "open" && to.write(bytes)).on("error", () => undefined);
      from.on("close", () => {
        sockets.delete(from);
        to.destroy();
      });
    }
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  function set(next: typeof mode) {
    mode = next;
    if (mode === "refusing") for (const socket of sockets) socket.destroy();
  }
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${(proxy.address() as AddressInfo).port}` }).href,
    set,
    /** The next commit is made, and its connection breaks before the answer. */
    loseNextCommit: () => void (losesCommit = true),
    stop() {
      set("refusing");
      proxy.close();
    },
  };
}
