import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { chunks } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import {
  noteRemoved,
  recollect,
  recollectPeriod,
  withRemoved,
  type Memory,
  type RemovedPeriod,
} from "./removed-periods";

const START = Date.UTC(2026, 0, 1);
const minute = (index: number) => new Date(START + index * 60_000).toISOString();
const slot = (index: number) => `${minute(index).slice(0, 16)}+00:00`;
const runId = (index: number) => `${minute(index).replace(/[-:]|\.\d+/g, "")}-0badcafe`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

function remember(periods: string[], order = upTo(periods.length)): Memory[] {
  const removed = order.map((index): RemovedPeriod => [periods[index]!, runId(index), "done"]);
  return chunks(removed, 25).reduce((memories: Memory[], some) => withRemoved(memories, some, 100), []);
}

const NAMES: [string, (index: number) => string][] = [
  ["scheduled times", slot],
  ["run IDs", runId],
  ["numbers", (index) => `batch ${index}`],
];

test.each(NAMES)("of %s, none that was removed passes for new, and no later one for old", (_, nameOf) => {
  const periods = upTo(1000).map(nameOf);
  // A folder is listed in no order.
  const memories = remember(
    periods,
    upTo(1000).map((index) => (index * 367) % 1000),
  );
  const known = periods.map((period) => recollect(memories, period));
  expect(known.map(({ isTooOld, namesRise }) => isTooOld && namesRise)).toEqual(upTo(1000).map((index) => index < 900));
  expect(known.map(({ removed }) => removed?.[0]).slice(900)).toEqual(periods.slice(900));
  for (const index of [1000, 1001, 99_999]) expect(recollect(memories, nameOf(index)).isTooOld).toBe(false);
  expect(memories.flatMap((memory) => memory.periods)).toHaveLength(100);
});

test("a period from a clock that was fast, or a time with no schedule, holds no later start back", () => {
  const memories = remember([slot(500_000), ...upTo(300).map(runId), ...upTo(300).map(slot)]);
  expect(recollect(memories, slot(300))).toMatchObject({ removed: undefined, isTooOld: false });
  expect(recollect(memories, slot(500_000)).removed).toBeDefined();
});

test("random names never pass for new either, and are known to have no order", () => {
  const periods = upTo(1000).map(() => `job-${randomUUID()}`);
  const memories = remember(periods);
  const known = periods.map((period) => recollect(memories, period));
  expect(known.filter(({ removed, isTooOld }) => !removed && !isTooOld)).toEqual([]);
  expect(known.some(({ namesRise }) => namesRise)).toBe(false);
});

const MIXED_NAMES: [string, (index: number) => string][] = [
  ["several series", (index) => `shop ${index % 10} ${slot(Math.floor(index / 10))}`],
  ["dates with the day first", (index) => minute(index * 60).replace(/(\d+)-(\d+)-(\d+)T(\d+).*/, "$3-$2-$1 $4")],
  ["digests", (index) => digest(String(index))],
  ["run IDs from a clock that was set back", (index) => runId(index < 1500 ? index * 2 : (index - 1500) * 2 + 1)],
];

function jobFolderWith(periods: string[]): string {
  const folder = mkdtempSync(path.join(tmpdir(), "resumegate-removed-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const removed = periods.map((period, index): RemovedPeriod => [period, runId(index), "done"]);
  for (const some of chunks(removed, 200)) noteRemoved(folder, some);
  return folder;
}

test.each(MIXED_NAMES)("of %s, a new period that sorts among the removed ones is still new", (_, nameOf) => {
  const folder = jobFolderWith(upTo(1500).map(nameOf));
  const isNew = (index: number) => {
    const { removed, isTooOld } = recollectPeriod(folder, nameOf(index));
    return !removed && !isTooOld;
  };
  expect(upTo(1600).filter(isNew)).toEqual(upTo(1600).slice(1500));
});

test("a host that has lost its filter takes nothing in the range for new, also after more is removed", () => {
  const folder = jobFolderWith(upTo(1100).map(slot));
  rmSync(path.join(folder, "removed", `${path.basename(folder)}.filter`));
  expect(recollectPeriod(folder, slot(5)).isTooOld).toBe(true);
  noteRemoved(folder, [[slot(1100), runId(1100), "done"]]);
  expect(recollectPeriod(folder, slot(5)).isTooOld).toBe(true);
});
