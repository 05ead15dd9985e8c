import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { textOf } from "@/lib/base/statement";
import { Batch } from "./batch";
import { StageItems } from "./stage-items";

/** The server takes the list and the first block of ten, and is then out of reach. All ten are in flight. */
async function cutOff(staysWithServer = false, length = 40) {
  let requests = 0;
  const send = () => (++requests > 2 ? Promise.reject(new Error("It is down.")) : Promise.resolve());
  const items = new StageItems("mail", { add: () => undefined, send }, { isResume: false, staysWithServer });
  const ids = Array.from({ length }, (_, at) => `c${at}`);
  await items.list(ids);
  const batch = new Batch(items, ids);
  const begun: (number | null)[] = [];
  for (let worker = 0; worker < 11; worker += 1) void batch.next().then((turn) => begun.push(turn?.index ?? null));
  await setImmediate();
  return { items, batch, begun };
}

test("cut off, a batch goes beyond its reservation only once one of its last five items is done", async () => {
  const { batch, begun } = await cutOff();
  batch.finish(4, { state: "done" });
  await setImmediate();
  expect(begun).toHaveLength(10);
  batch.finish(5, { state: "done" });
  await setImmediate();
  expect(begun.at(-1)).toBe(10);
});

test("it stops there if none of them is, even where other items ended between them", async () => {
  const { batch, begun } = await cutOff();
  for (const index of [5, 0, 6, 1, 7, 2, 8, 3, 9]) batch.finish(index, { state: index < 5 ? "done" : "in_doubt" });
  await setImmediate();
  expect([begun.at(-1), textOf(batch.stop!)]).toEqual([null, expect.stringContaining("cannot be reached")]);
});

test("a list inside an item stops there too, and does not wait for the item that runs it", async () => {
  const { items } = await cutOff(false, 10);
  await items.list(["inner"]);
  const inner = new Batch(items, ["inner"]);
  expect([await inner.next(), textOf(inner.stop!)]).toEqual([null, expect.stringContaining("cannot be reached")]);
});

test("with offline: hold it begins no item that the server has not reserved", async () => {
  const { batch, begun } = await cutOff(true);
  for (let index = 0; index < 10; index += 1) batch.finish(index, { state: "done" });
  expect([await batch.next(), begun.includes(10), textOf(batch.stop!)]).toEqual([
    null,
    false,
    expect.stringContaining("offline: hold"),
  ]);
});
