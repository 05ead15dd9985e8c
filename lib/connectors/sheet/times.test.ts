import { expect, test } from "vitest";
import type { SheetOptions } from "./read-sheet";
import { read } from "./testing/read";

async function column(header: string, values: string[], options: Partial<SheetOptions> = { timeZone: "Asia/Tokyo" }) {
  const file = [`job\trunId\t${header}`, ...values.map((value, index) => `a\t${index}\t${value}`)].join("\n");
  const { records } = await read(file, options);
  return records.map((record) => record.startedAt ?? record.period);
}

test.each([
  "2024-05-14T21:05:00+09:00",
  "2024-05-14 21:05",
  "2024/5/14 21:05:00",
  "２０２４／５／１４　２１：０５",
  "2024年5月14日(火) 午後9時5分",
  "令和6年5月14日 21:05 JST",
  "2024.05.14 21:05 (JST)",
  "14.05.2024 21:05",
  "5/14/24 9:05 PM",
  "Tuesday, May 14th, 2024 at 9:05 p.m.",
  "Tue, 14 May 2024 21:05:00 +0900",
  "14-May-24 21:05 GMT+9",
  "2024-05-14T21:05+09:00[Asia/Tokyo]",
])("reads the time %s", async (time) => {
  expect(await column("started", [time])).toEqual(["2024-05-14T21:05:00+09:00"]);
});

test.each([
  ["2024-05-14 12:05 AM", "2024-05-14T00:05:00+09:00"],
  ["2024-05-14 12:05 UTC", "2024-05-14T12:05:00+00:00"],
  ["2024-05-14 12:05:01.5 Europe/Paris", "2024-05-14T12:05:01.5+02:00"],
  ["1715688300", "2024-05-14T12:05:00.000Z"],
  ["5/5/2024 9:00", "2024-05-05T09:00:00+09:00"],
])("reads %s as %s", async (time, instant) => {
  expect(await column("started", [time])).toEqual([instant]);
});

test.each([
  ["03/04/2024 09:00", "could be 2024-04-03 or 2024-03-04"],
  ["24/05/14 09:00", "could be 2014-05-24 or 2024-05-14"],
  ["2024-02-30 09:00", "no such date"],
  ["2024-05-14 24:30", "no such time"],
  ["2024-05-14 13:00 PM", "no such time"],
  ["2024-05-14 午前12:30", "noon or midnight"],
  ["2024-05-14", "time of day"],
  ["5/14 09:00", "with its year"],
  ["45426.375", "with its year"],
  ["2024-05-14 09:00 CST", '"CST" does not name one time zone'],
  ["2024-03-10 02:30", "skipped this time"],
  ["2024-11-03 01:30", "twice. Add its offset, -04:00 or -05:00"],
])("refuses the time %s", async (time, cause) => {
  const reading = column("started", [time], { timeZone: "America/New_York" });
  await expect(reading).rejects.toThrow(`Row 2, column "started": "${time}"`);
  await expect(reading).rejects.toThrow(cause);
});

test("one date settles the order of the others, wherever it stands", async () => {
  expect(await column("period", ["03/04/2024", "13/04/2024"])).toEqual(["2024-04-03", "2024-04-13"]);
  expect(await column("period", ["04/13/2024", "03/04/2024"])).toEqual(["2024-04-13", "2024-03-04"]);
  await expect(column("period", ["04/13/2024", "13/04/2024"])).rejects.toThrow("the same order");
});

test("a time's zone is its column's or row's, else the import's, else the job's", async () => {
  const time = "2024-01-15 09:00";
  const job = { zoneOfJob: (name: string) => (name === "a" ? "Asia/Kolkata" : undefined) };
  const both = { ...job, timeZone: "Europe/Paris" };
  expect(await column("Started (UTC)", [time], both)).toEqual(["2024-01-15T09:00:00+00:00"]);
  expect(await column("Started\tTime zone", [`${time}\tJST`], both)).toEqual(["2024-01-15T09:00:00+09:00"]);
  expect(await column("Started", [time], both)).toEqual(["2024-01-15T09:00:00+01:00"]);
  expect(await column("Started", [time], job)).toEqual(["2024-01-15T09:00:00+05:30"]);
  await expect(column("Started", [time], {})).rejects.toThrow("Neither this time nor its job has a time zone");
});

test.each([
  ["2024/5/4", "2024-05-04"],
  ["2024年5月4日分", "2024-05-04"],
  ["4 May 2024", "2024-05-04"],
  ["20240504", "2024-05-04"],
  ["2024年5月", "2024-05"],
  ["2024-w7", "2024-W07"],
  ["2024/5/4 9:00", "2024-05-04T09:00+09:00"],
  ["2024-05-04T00:00-04:00", "2024-05-04T00:00-04:00"],
  ["monthly 2024-05-04", "monthly 2024-05-04"],
  ["2024-05-04 night", "2024-05-04 night"],
  ["12-batch-2024", "12-batch-2024"],
])("names the period %s as %s", async (period, name) => {
  expect(await column("period", [period])).toEqual([name]);
});

test.each([
  ["5月4日", "not a whole date"],
  ["May-24", "not a whole date"],
  ["45416", "spreadsheet's number"],
  ["2024/5/4 0:00", "whole day or the run at midnight"],
])("refuses the period %s", async (period, cause) => {
  await expect(column("period", [period])).rejects.toThrow(cause);
});

test("periods with a time of day are named in the job's zone, midnight among them", async () => {
  const options = { timeZone: "UTC", zoneOfJob: () => "Asia/Tokyo" };
  expect(await column("period", ["2024/5/4 0:00", "2024/5/4 1:00"], options)).toEqual([
    "2024-05-04T09:00+09:00",
    "2024-05-04T10:00+09:00",
  ]);
});
