import { setImmediate } from "node:timers/promises";

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Bounds how long one commit holds up the pages and the other writers. */
const RECORDS_PER_COMMIT = 500;

/** Lets requests that arrive together share a commit, and so share its sync. `store` gives one result for each item. */
export function sharedCommits<Item, Result>(
  store: (items: Item[]) => Promise<Result[]>,
  recordsIn: (item: Item) => number = () => 1,
): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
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
    while (waiting.length > 0) {
      // Lets the requests that have already reached the socket join in.
      await setImmediate();
      let count = 0;
      const overflow = waiting.findIndex(({ item }, at) => (count += recordsIn(item)) > RECORDS_PER_COMMIT && at > 0);
      await commit(waiting.splice(0, overflow < 0 ? waiting.length : overflow));
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!draining) void drain();
    });
}
