import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  readPowerLog,
  judgeHostUp,
  probeHostUp,
  addUptime,
  keepUptimeLog,
  readUptimeLog,
  type PowerEvent,
} from "./probe-host-up";

const hour = (count: number) => Date.UTC(2026, 9, 3, count);
const event = (what: PowerEvent["what"], at: number) => ({ what, at: hour(at) });

function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "resumegate-host-up-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.each([
  ["booted before it", 5, 0, [], [], "found"],
  ["booted before it, but asleep since", 5, 60_000, [], [], "cannot_tell"],
  ["booted after it, and nothing else is known", 12, 0, [], [], "cannot_tell"],
  ["seen up then, and booted since", 12, 0, [{ from: hour(1), to: hour(10) }], [], "found"],
  ["last seen before it", 12, 0, [{ from: hour(1), to: hour(8) }], [], "cannot_tell"],
  ["shut down over it", 12, 0, [], [event("shutdown", 8), event("reboot", 12)], "absent"],
  ["shut down after it", 12, 0, [], [event("reboot", 1), event("shutdown", 10), event("reboot", 12)], "found"],
  ["crashed at an unknown time", 12, 0, [], [event("reboot", 1), event("reboot", 12)], "cannot_tell"],
])("a slot at nine, and a host %s", (_, boot, sleptMs, uptimeLog, power, result) => {
  expect(judgeHostUp(hour(9), { at: hour(boot), sleptMs }, uptimeLog, power).result).toBe(result);
});

test("a sighting spans neither a reboot nor a sleep", () => {
  const spans = [{ from: hour(1), to: hour(2) }];
  expect(addUptime(spans, { at: hour(1), sleptMs: 0 }, hour(5))).toEqual([{ from: hour(1), to: hour(5) }]);
  expect(addUptime(spans, { at: hour(4), sleptMs: 0 }, hour(5))).toEqual([...spans, { from: hour(4), to: hour(5) }]);
  expect(addUptime(spans, { at: hour(1), sleptMs: 9e6 }, hour(5))).toEqual([...spans, { from: hour(5), to: hour(5) }]);
});

test("this host is found up at a time when it noted so", async () => {
  const folder = scratch();
  keepUptimeLog(() => [folder])();
  const [{ to }] = readUptimeLog(folder);
  expect(await probeHostUp(folder, new Date(to).toISOString())).toMatchObject([{ result: "found" }]);
});

/** One entry of utmp(5), as glibc lays it out on x86-64. */
function loginRecord(type: number, user: string, at: number) {
  const record = Buffer.alloc(384);
  record.writeInt16LE(type, 0);
  record.write("~", 8);
  record.write("~~", 40);
  record.write(user, 44);
  record.write("6.1.0", 76);
  record.writeInt32LE(at / 1000, 340);
  return record;
}

const hasLast = process.platform === "linux" && process.arch === "x64" && existsSync("/usr/bin/utmpdump");
test.runIf(hasLast && existsSync("/usr/bin/last"))("boots and shutdowns are read through last", async () => {
  const file = path.join(scratch(), "wtmp");
  const events = [event("reboot", 1), event("shutdown", 8), event("reboot", 12)];
  writeFileSync(file, Buffer.concat(events.map(({ what, at }) => loginRecord(what === "reboot" ? 2 : 1, what, at))));
  expect([await readPowerLog(file), await readPowerLog(`${file}.missing`)]).toEqual([events, []]);
});
