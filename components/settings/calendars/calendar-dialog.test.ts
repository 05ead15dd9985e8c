import { expect, test } from "vitest";
import { readDates } from "./calendar-dialog";

test("dates are read as people write them, and what is no date is not dropped", () => {
  expect(readDates("2026-12-29\r\n2027/1/2、２０２７年１月３日\t\n12/31")).toEqual([
    "2026-12-29",
    "2027-01-02",
    "2027-01-03",
    "12/31",
  ]);
});
