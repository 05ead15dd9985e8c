import { AsyncLocalStorage } from "node:async_hooks";
import { oncePerProcess } from "@/lib/base/once-per-process";
import type { Driver, Tx } from "./driver";

interface OpenTransaction {
  /** Null once it has ended: a timer started inside it keeps this context, and must not join it later. */
  tx: Tx | null;
  afterCommit: (() => void)[];
}

const state = oncePerProcess("database", () => ({
  driver: null as Driver | null,
  current: new AsyncLocalStorage<OpenTransaction>(),
}));

export function setDriver(driver: Driver | null): void {
  state.driver = driver;
}

export function driver(): Driver {
  if (!state.driver) throw new Error("The database is not open. Start Resumegate with `resumegate serve`.");
  return state.driver;
}

/** For queries. Inside a transaction it is that transaction, so a verb sees its own changes. */
export function read(): Tx {
  return state.current.getStore()?.tx ?? driver().reader;
}

/**
 * The only way to change anything. It resolves once the change is on disk. A call inside another joins it.
 * Make no network call inside: on SQLite every other write waits.
 */
export async function write<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const joined = state.current.getStore()?.tx;
  if (joined) return work(joined);

  const open: OpenTransaction = { tx: null, afterCommit: [] };
  const result = await driver().transaction((tx) => {
    open.tx = tx;
    return state.current.run(open, async () => work(tx)).finally(() => (open.tx = null));
  });
  for (const callback of open.afterCommit) callback();
  return result;
}

export function afterCommit(callback: () => void): void {
  const open = state.current.getStore();
  if (open?.tx) open.afterCommit.push(callback);
  else callback();
}
