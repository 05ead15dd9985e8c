import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Moment } from "@/lib/rules/decision/testing/histories/mishaps";

/** One live work.sh. */
export interface Command {
  pid: number;
  job: string;
  orderId: string;
  ended: Promise<unknown>;
}

export interface Step {
  stage: string;
  moment: Moment;
  work: string;
}

/** What work.sh talks to. A command waits at each step until `allow` answers, and ends when the service does. */
export async function startDestinationService(allow: (command: Command, step: Step) => Promise<boolean>) {
  const live = new Map<Socket, Command | undefined>();
  const server = createServer((socket) => {
    live.set(socket, undefined);
    const ended = new Promise((resolve) => socket.on("close", resolve)).then(() => live.delete(socket));
    // A killed command resets its connection.
    createInterface(socket)
      .on("error", () => undefined)
      .on("line", async (line) => {
        const [pid, job, orderId, stage, moment, work] = line.split("\t") as [
          string,
          string,
          string,
          string,
          Moment,
          string,
        ];
        const command = live.get(socket) ?? { pid: Number(pid), job, orderId, ended };
        live.set(socket, command);
        const word = (await allow(command, { stage, moment, work })) ? "go" : "no";
        if (socket.writable) socket.write(`${word}\n`);
      });
    socket.on("error", () => undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    commands: () => [...live.values()].filter((command) => command !== undefined),
    close() {
      server.close();
      for (const socket of live.keys()) socket.destroy();
    },
  };
}
