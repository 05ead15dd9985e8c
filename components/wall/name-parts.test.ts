import { expect, test } from "vitest";
import { nameParts } from "./name-parts";

test.each([
  [
    ["backup", "daily-sales-report-eu", "daily-sales-report-us"],
    ["backup", "daily-sales-report-|eu", "daily-sales-report-|us"],
  ],
  [
    ["sync_tokyo_orders_full", "sync_osaka_orders_full"],
    ["sync_|tokyo_|orders_full", "sync_|osaka_|orders_full"],
  ],
  [
    ["a-sales-report-1", "a-sales-report-2", "a-stock-report-1"],
    ["a-|sales-|report-|1", "a-|sales-|report-|2", "a-|stock-|report-1"],
  ],
  [
    ["請求書の送付（東京）", "請求書の送付（大阪）"],
    ["請求書の送付（|東|京）", "請求書の送付（|大|阪）"],
  ],
  [
    ["customerreportalpha", "customerreportbeta"],
    ["customer|reportal|pha", "customer|reportbe|ta"],
  ],
  [
    ["nightly-export", "nightly-export-retry"],
    ["nightly-|export", "nightly-|export-retry"],
  ],
])("%j", (names, parts) => {
  expect([...nameParts(names).values()].map((each) => each.join("|"))).toEqual(parts);
});
