import { chunks } from "@/lib/base/collections";
import { statementOf, textOf, type Statement } from "@/lib/base/statement";
import { MOST_IDS_AT_ONCE, MOST_ITEMS } from "@/lib/protocol/items";
import { MOST_IN_A_ROW } from "@/lib/rules/decision/items";
import type { Turn } from "@/lib/runner/items/batch";
import { EMPTY_LIST, whyNoId, type ItemReply, type ItemRequest } from "@/lib/runner/items/messages";
import { StatedError } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { runSays } from "@/lib/runner/system/run-says";
import type * as Api from "./api";
import { ItemLine } from "./item-line";

export type Ended = NonNullable<(ItemRequest & { say: "next" })["ended"]>;

/** A fault of the list itself, in words that hold none of its IDs. */
export class BadList extends StatedError {}

/** A list as it is gathered: each ID once, with the value that it first came with. */
export class ItemList<Value> {
  readonly values = new Map<string, Value>();

  /** `place` says where the ID stood, such as "Line 3 of the list". */
  add(given: string, value: Value, place: () => Statement): void {
    const id = given.trim();
    const fault = whyNoId(id, place);
    if (fault) throw new BadList(fault);
    if (!this.values.has(id)) this.values.set(id, value);
    if (this.values.size > MOST_ITEMS)
      throw new BadList(runSays("listTooLong", { most: MOST_ITEMS.toLocaleString("en") }));
  }
}

/** Whoever says which item is next: the runner, or outside a run, simply the list. */
export interface Turns {
  /** Empty outside a run. */
  stage: string;
  ids: string[];
  /** With `isLast`, it only tells how an item ended. */
  next(ended?: Ended, isLast?: boolean): Promise<Turn | null>;
  /** Once every item that was begun has ended. */
  result(): Promise<Pick<ItemReply, "stop" | "rest">>;
  close(): void;
}

function everyItem(stage: string, ids: string[]): Turns {
  let [next, done, failuresInARow] = [0, 0, 0];
  const isStopped = (): boolean => failuresInARow >= MOST_IN_A_ROW && next < ids.length;
  return {
    stage,
    ids,
    async next(ended, isLast) {
      if (ended?.state === "done") done += 1;
      if (ended && !isStopped()) failuresInARow = ended.state === "done" ? 0 : failuresInARow + 1;
      return next < ids.length && !isStopped() && !isLast ? { index: next++, wasInDoubt: false } : null;
    },
    result: async () => ({
      stop: isStopped() ? runSays("itemsInARow", { count: MOST_IN_A_ROW }).text : null,
      rest: done < ids.length ? `${ids.length - done} of ${ids.length} items not done` : "",
    }),
    close: () => undefined,
  };
}

/** Gathers a list, and begins it. If it throws, no item has been begun, and the stage will not count as finished. */
export async function beginList(
  gather: () => Promise<string[]>,
  begin: Omit<ItemRequest & { say: "begin" }, "say">,
  env: Environment,
): Promise<Turns> {
  let ids: string[] = [];
  let badList: { cause: unknown } | undefined;
  await gather().then(
    (gathered) => (ids = gathered),
    (cause: unknown) => (badList = { cause }),
  );
  const line = await ItemLine.open(env);
  try {
    if (badList) {
      const why = badList.cause instanceof BadList ? badList.cause.phrase : runSays("listCutOff");
      await line?.ask({ say: "bad_list", why: textOf(why), statement: statementOf(why) });
      throw badList.cause;
    }
    if (!line && ids.length === 0 && !begin.allowEmpty) throw new StatedError(EMPTY_LIST);
    if (line) for (const some of chunks(ids, MOST_IDS_AT_ONCE)) line.tell({ say: "ids", ids: some });
    const { stage = "", untracked } = (await line?.ask({ say: "begin", ...begin })) ?? {};
    if (!line || untracked) {
      line?.close();
      return everyItem(stage, ids);
    }
    return {
      stage,
      ids,
      next: async (ended, isLast) => (await line.ask({ say: "next", ended, isLast })).turn ?? null,
      result: () => line.ask({ say: "close" }),
      close: () => line.close(),
    };
  } catch (error) {
    line?.close();
    throw error;
  }
}

export const each: typeof Api.each = <Value>(
  items: Iterable<Value> | AsyncIterable<Value>,
  { key = (item) => item as string, allowEmpty, env = process.env }: Api.EachOptions<Value> = {},
): Api.Items<Value> => {
  const list = new ItemList<Value>();
  let state: Ended["state"] = "done";

  async function gather(): Promise<string[]> {
    if (typeof items === "string") throw new BadList(runSays("listIsString"));
    let count = 0;
    for await (const item of items) {
      const number = ++count;
      const place = (): Statement => runSays("itemOfList", { number });
      // A file's blank line is no item.
      if (typeof item === "string" && !item.trim()) continue;
      const id = key(item);
      if (!["string", "number", "bigint"].includes(typeof id) || Number.isNaN(id))
        throw new BadList(runSays("idMissing", { place: place() }));
      list.add(String(id), item, place);
    }
    return [...list.values.keys()];
  }

  async function* turns(): AsyncGenerator<Value> {
    const batch = await beginList(gather, { allowEmpty }, env);
    try {
      // A body that throws or breaks never comes back here, so its item stays in doubt.
      for (let turn = await batch.next(); turn; turn = await batch.next({ index: turn.index, state })) {
        state = "done";
        yield list.values.get(batch.ids[turn.index] as string) as Value;
      }
      const { stop } = await batch.result();
      if (stop) throw new Error(`The list was not finished. ${stop}`);
    } finally {
      batch.close();
    }
  }

  return { [Symbol.asyncIterator]: turns, refuse: () => void (state = "refused") };
};
