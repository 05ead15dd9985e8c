import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { UPGRADE, type ItemReply, type ItemRequest } from "@/lib/runner/items/messages";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";

const RUNNER_GONE = "The runner is no longer running, so no more items are started.";

/** A connection to the runner, for talk about items. */
export class ItemLine {
  private readonly waiting: ((reply: ItemReply) => void)[] = [];

  private constructor(private readonly socket: Socket) {
    const lines = createInterface({ input: socket, crlfDelay: Infinity });
    lines.on("line", (line) =>
      this.waiting.shift()?.(line.startsWith("{") ? (JSON.parse(line) as ItemReply) : { error: RUNNER_GONE }),
    );
    lines.on("error", () => undefined);
    socket.on("close", () => this.waiting.splice(0).forEach((resolve) => resolve({ error: RUNNER_GONE })));
    socket.write(UPGRADE);
  }

  /** Null outside a run, and in a first run whose host had no room for a socket. */
  static async open({
    RESUMEGATE_RUN_SOCKET: path,
    RESUMEGATE_ORDER_ID: orderId,
  }: Environment): Promise<ItemLine | null> {
    if (!path && orderId) throw new Error("This resume cannot reach its runner, which knows the items that are done.");
    if (!path) return null;
    const socket = connect(path);
    await once(socket, "connect").catch((error: unknown) => {
      throw new Error(`The runner cannot be reached, so no item was started (${causeOf(error)}).`);
    });
    return new ItemLine(socket);
  }

  tell(request: ItemRequest): void {
    this.socket.write(`${JSON.stringify(request)}\n`);
  }

  async ask(request: ItemRequest): Promise<ItemReply> {
    if (this.socket.destroyed) throw new Error(RUNNER_GONE);
    this.tell(request);
    const reply = await new Promise<ItemReply>((resolve) => this.waiting.push(resolve));
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  close(): void {
    this.socket.destroy();
  }
}
