import { AsyncLocalStorage } from "node:async_hooks";
import { randomInt } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { log } from "@/lib/base/log";
import { oncePerProcess } from "@/lib/base/once-per-process";
import type { Driver, Tx } from "./driver";
import { commitInDoubt, isDeadlock, isFull } from "./errors";

interface OpenTransaction {
  /** Null once it has ended: a timer started inside it keeps this context, and must not join it later. */
  tx: Tx | null;
  afterCommit: (() => void)[];
}

const state = oncePerProcess("database", () => ({
  driver: null as Driver | null,
  current: new AsyncLocalStorage<OpenTransaction>(),
}));

/** Set by a change that the disk had no room for, until `requireRoom` finds some. */
export const disk = oncePerProcess("disk", () => ({ foundFull: false }));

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

async function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const open: OpenTransaction = { tx: null, afterCommit: [] };
  let committing = false;
  const result = await driver()
    .transaction(async (tx) => {
      open.tx = tx;
      const made = await state.current.run(open, async () => work(tx)).finally(() => (open.tx = null));
      committing = true;
      return made;
    })
    .catch((error: unknown) => {
      disk.foundFull ||= isFull(error);
      throw committing ? commitInDoubt(error) : error;
    });
  for (const callback of open.afterCommit) {
    try {
      callback();
    } catch (error) {
      // The change is stored, and a caller who was told otherwise would make it again.
      log.error(error, "A change was stored, and one of its listeners failed.");
    }
  }
  return result;
}

const MOST_ATTEMPTS = 3;
/** Lets the other change take what this one has let go of, before this one asks for it again. */
const LONGEST_PAUSE_MS = 100;

/**
 * The only way to change anything. It resolves once the change is on disk. A call inside another joins it.
 * Make no network call inside: on SQLite every other write waits.
 *
 * `work` is run again if PostgreSQL undoes it for a deadlock. So it loads what it changes, alters nothing that was made
 * outside it, and catches no error of the database. What it has to tell goes in its result, or in `afterCommit`.
 */
export async function write<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const joined = state.current.getStore()?.tx;
  if (joined) return work(joined);

  for (let attempt = 1; ; attempt += 1) {
    try {
      return await transact(work);
    } catch (error) {
      if (!isDeadlock(error) || attempt === MOST_ATTEMPTS) throw error;
      log.warn("Two changes waited for each other, so the database undid one. It is made again.");
      await setTimeout(randomInt(LONGEST_PAUSE_MS / 2, LONGEST_PAUSE_MS));
    }
  }
}

export function afterCommit(callback: () => void): void {
  const open = state.current.getStore();
  if (open?.tx) open.afterCommit.push(callback);
  else callback();
}
