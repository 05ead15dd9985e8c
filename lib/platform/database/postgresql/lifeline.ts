import { Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import pg from "pg";

const TICK_MS = 250;
const TICKS_BETWEEN = 4;
/** Counted in ticks, so that a stall of this process is not taken for the database's silence. */
const TICKS_OF_PATIENCE = 24;

interface Lifeline {
  /** Makes the sockets of a pool. */
  stream(): Socket;
  stop(): void;
}

/**
 * A network that drops everything leaves queries waiting for minutes, and a time limit on each would also cut off the
 * slow ones. So one connection keeps asking for nothing. When even that gets no answer, all others are failed.
 */
export function startLifeline(connectionString: string): Lifeline {
  const sockets = new Set<Socket>();
  let asking: { socket: Socket; client: Promise<pg.Client> } | null = null;
  let silent = false;
  let stopped = false;

  const cut = (socket: Socket): void =>
    void socket.destroy(Object.assign(new Error("The database does not answer."), { code: "ETIMEDOUT" }));
  const tick = (): Promise<void> => setTimeout(TICK_MS, undefined, { ref: false });

  function hangUp(): void {
    asking?.socket.destroy();
    asking = null;
  }

  function connect(): NonNullable<typeof asking> {
    const socket = new Socket().unref();
    const client = new pg.Client({ connectionString, stream: () => socket }).on("error", () => undefined);
    return { socket, client: client.connect().then(() => client) };
  }

  /** A refusal is an answer too: the pools get theirs as quickly. */
  async function answers(): Promise<boolean> {
    const reply = { came: false, failed: false };
    void (asking ??= connect()).client
      .then((client) => client.query("SELECT 1"))
      .catch(() => (reply.failed = true))
      .finally(() => (reply.came = true));
    for (let ticks = 0; ticks < TICKS_BETWEEN || (!reply.came && ticks < TICKS_OF_PATIENCE); ticks += 1) await tick();
    if (!reply.came || reply.failed) hangUp();
    return reply.came;
  }

  async function watch(): Promise<void> {
    while (!stopped) {
      silent = !(await answers());
      if (silent) sockets.forEach(cut);
    }
  }
  void watch();

  return {
    stream() {
      const socket = new Socket().on("close", () => sockets.delete(socket));
      sockets.add(socket);
      if (silent) setImmediate(cut, socket);
      return socket;
    },
    stop() {
      stopped = true;
      hangUp();
    },
  };
}
