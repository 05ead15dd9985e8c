import { setImmediate } from "node:timers/promises";
import { FairQueue } from "./fair-queue";

interface Waiting<Item, Result> {
  item: Item;
  records: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Bounds how long one commit holds up the pages and the other writers. */
const RECORDS_PER_COMMIT = 500;

/**
 * Lets requests that arrive together share a commit, and so share its sync. Callers get their places in turns.
 * `store` gives one result for each item.
 */
export function sharedCommits<Item, Result>(
  store: (items: Item[]) => Promise<Result[]>,
  callerOf: (item: Item) => string,
  recordsIn: (item: Item) => number = () => 1,
): (item: Item) => Promise<Result> {
  const waiting = new FairQueue<Waiting<Item, Result>>();
  let draining = false;

  async function commit(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await store(group.map(({ item }) => item));
      results.forEach((result, at) => group[at]?.resolve(result));
    } catch (error) {
      // One sender's trouble must not fail those who happened to share its commit.
      if (group.length === 1) group[0]?.reject(error);
      else for (const one of group) await commit([one]);
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    while (!waiting.isEmpty) {
      // Lets the requests that have already reached the socket join in.
      await setImmediate();
      await commit(waiting.take(RECORDS_PER_COMMIT));
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.add(callerOf(item), { item, records: recordsIn(item), resolve, reject });
      if (!draining) void drain();
    });
}
