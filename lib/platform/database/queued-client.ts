import { read, write } from "./database";
import type { Tx } from "./driver";

type Models = Record<string, Record<string, (...args: unknown[]) => Promise<unknown>>>;

const READS = /^(find|count|aggregate|groupBy)/;

function queuedModel(model: string): unknown {
  const call = (client: Tx, method: string, args: unknown[]): Promise<unknown> =>
    Promise.resolve((client as unknown as Models)[model]?.[method]?.(...args));
  return new Proxy(
    {},
    {
      get:
        (_, method: string) =>
        (...args: unknown[]) =>
          READS.test(method) ? call(read(), method, args) : write((tx) => call(tx, method, args)),
    },
  );
}

/** What a library takes for a Prisma client, with each of its writes sent through `write`. */
export function queuedClient(models: string[]): object {
  const client: Record<string, unknown> = Object.fromEntries(models.map((model) => [model, queuedModel(model)]));
  client.$transaction = (work: (tx: unknown) => Promise<unknown>) => write(() => work(client));
  return client;
}
