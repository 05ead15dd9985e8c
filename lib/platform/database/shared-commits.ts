import { setImmediate } from "node:timers/promises";
import { MOST_REQUESTS_WAITING, tooMuchWaiting } from "@/lib/base/errors";
import { isOutage } from "./errors";

const MOST_RECORDS_WAITING = 50_000;

interface Line<Entry> {
  entries: Entry[];
  records: number;
}

/** A line for each caller, served in turns, so that a long one delays only its own caller. */
class FairQueue<Entry extends { records: number }> {
  /** In the order of their turns. No line is empty. */
  private readonly lines = new Map<string, Line<Entry>>();

  get isEmpty(): boolean {
    return this.lines.size === 0;
  }

  /** Throws `too_many` where the caller's line is full. */
  add(caller: string, entry: Entry): void {
    const line = this.lines.get(caller) ?? { entries: [], records: 0 };
    if (line.entries.length >= MOST_REQUESTS_WAITING || line.records >= MOST_RECORDS_WAITING) throw tooMuchWaiting();
    line.entries.push(entry);
    line.records += entry.records;
    this.lines.set(caller, line);
  }

  /** Entries of up to `mostRecords` in all, or one that is larger by itself. */
  take(mostRecords: number): Entry[] {
    const taken: Entry[] = [];
    let records = 0;
    // A line that is set again goes to the back, and this loop comes to it once more.
    for (const [caller, line] of this.lines) {
      const entry = line.entries[0] as Entry;
      if ((records += entry.records) > mostRecords && taken.length > 0) break;
      taken.push(entry);
      line.entries.shift();
      line.records -= entry.records;
      this.lines.delete(caller);
      if (line.entries.length > 0) this.lines.set(caller, line);
    }
    return taken;
  }
}

interface Waiting<Item, Result> {
  item: Item;
  records: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Bounds how long one commit holds up the pages and the other writers. */
const RECORDS_PER_COMMIT = 500;
const MOST_TURNS = 4;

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
  let arrived = 0;

  async function commit(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await store(group.map(({ item }) => item));
      results.forEach((result, at) => group[at]?.resolve(result));
    } catch (error) {
      // One sender's trouble must not fail those who happened to share its commit. An outage is everyone's, and its
      // commit may have been made, so a second one could store them twice.
      if (group.length === 1 || isOutage(error)) for (const { reject } of group) reject(error);
      else for (const one of group) await commit([one]);
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    while (!waiting.isEmpty) {
      // Lets the requests that have already reached the socket join in, and those that arrive while these are read.
      for (let turn = 0, before = -1; turn < MOST_TURNS && arrived !== before; turn++) {
        before = arrived;
        await setImmediate();
      }
      await commit(waiting.take(RECORDS_PER_COMMIT));
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.add(callerOf(item), { item, records: recordsIn(item), resolve, reject });
      arrived += 1;
      if (!draining) void drain();
    });
}
