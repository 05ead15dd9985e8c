import { expect, test } from "vitest";
import type { DagDetails } from "./replies";
import { scheduleOf, zonesNamedIn } from "./schedule";
import { intervalStart } from "./trigger-run";

async function zoneOf(cron: string, now: string, next: string, ...sources: string[][]) {
  const dag = {
    timetable_summary: cron,
    start_date: 0,
    next_dagrun_data_interval_start: Date.parse(next),
    next_dagrun_data_interval_end: Date.parse(next),
  } as DagDetails;
  const { schedule } = await scheduleOf(
    dag,
    sources.map((zones) => () => zones),
    Date.parse(now),
  );
  return schedule && "timeZone" in schedule ? schedule.timeZone : null;
}

test.each([
  ["the one that gives the next run", "0 9 * * *", "2027-01-06T00:00Z", [["Europe/Paris", "Asia/Tokyo"]], "Asia/Tokyo"],
  ["a later source's", "0 9 * * *", "2027-01-06T09:00Z", [["Asia/Tokyo"], ["UTC"]], "UTC"],
  ["none that would fire earlier", "0 0-20 * * *", "2027-01-05T15:00Z", [["UTC"]], null],
  ["none of two that differ in summer", "0 9 * * *", "2027-01-06T09:00Z", [["UTC", "Europe/London"]], null],
  ["either, for an hourly line", "0 * * * *", "2027-01-05T12:00Z", [["UTC", "Europe/London"]], "UTC"],
])("a DAG's time zone is %s", async (_, cron, next, sources, zone) => {
  expect(await zoneOf(cron, "2027-01-05T11:30Z", next, ...sources)).toBe(zone);
});

test("a zone stays on the day on which its clocks skip the DAG's time", async () => {
  const zone = "America/New_York";
  expect(await zoneOf("30 2 * * *", "2027-03-13T12:00Z", "2027-03-14T07:30Z", [zone])).toBe(zone);
});

test("only real zones are taken from a DAG's code", () => {
  const code = `datetime(2026, 1, 1, tz='America/Argentina/Salta'); open("Reports/daily"); "UTC"`;
  expect(zonesNamedIn(code)).toEqual(["America/Argentina/Salta", "UTC"]);
});

/** In January 2027, where the 4th and the 11th are Mondays. */
const day = (date: number) => Date.UTC(2027, 0, date);

test.each<[string, number, [number, number][], number | null]>([
  ["the time itself, for a plain cron line", 11, [[6, 6]], 11],
  [
    "the Friday before, where a Monday has shown that",
    11,
    [
      [6, 7],
      [1, 4],
    ],
    8,
  ],
  [
    "a day before, where a Monday has shown that",
    11,
    [
      [6, 7],
      [3, 4],
    ],
    10,
  ],
  ["unknown, where both would fit and differ", 11, [[6, 7]], null],
  ["known, where both would fit and agree", 12, [[6, 7]], 11],
  ["unknown, with no run to go by", 12, [], null],
])("on weekdays, a data interval's start is %s", (_, slot, samples, start) => {
  const seen = samples.map(([from, to]): [number, number] => [day(from), day(to)]);
  expect(intervalStart({ cron: "0 0 * * 1-5", timeZone: "UTC" }, day(slot), seen)).toBe(start && day(start));
});
