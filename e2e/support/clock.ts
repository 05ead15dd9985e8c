import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

export const SHIFTED_CLOCK = path.join(import.meta.dirname, "shifted-clock.cjs");
/** Until every process has read its clock's file again. */
const SETTLES_MS = 25;

export type TestClock = ReturnType<typeof testClock>;

/** A clock that runs on from `start`, and that the test can set. A process that is given its `env` goes by it. */
export function testClock(start?: number) {
  const file = path.join(tmpdir(), `resumegate-clock-${randomUUID()}`);
  let shift = 0;
  function shiftBy(milliseconds: number): Promise<void> {
    writeFileSync(`${file}.new`, String((shift = milliseconds)));
    renameSync(`${file}.new`, file);
    return setTimeout(SETTLES_MS);
  }
  void shiftBy(start === undefined ? 0 : start - Date.now());
  return {
    file,
    env: { NODE_OPTIONS: `--require "${SHIFTED_CLOCK}"`, TEST_CLOCK: file },
    now: () => Date.now() + shift,
    set: (time: number) => shiftBy(time - Date.now()),
    /** In place of waiting. The watcher takes 15 seconds between two of its passes for an outage. */
    skip: (seconds: number) => shiftBy(shift + seconds * 1000),
    remove: () => rmSync(file, { force: true }),
  };
}
