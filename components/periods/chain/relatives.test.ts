import { expect, test } from "vitest";
import { downstreamOf, rootStopsOf } from "./relatives";

const waiting = { state: "not_started", reason: "upstream_stopped" };
const nodes = [
  { job: "orders", needs: [], verdict: { state: "stopped_at_input", reason: "input_failed" } },
  { job: "customers", needs: [], verdict: { state: "ok", reason: "reported" } },
  { job: "rates", needs: [], verdict: { state: "unknown", reason: "silent" } },
  { job: "load", needs: ["orders", "customers"], verdict: waiting },
  { job: "report", needs: ["load"], verdict: waiting },
  { job: "forecast", needs: ["report", "rates"], verdict: waiting },
];
const names = (found) => found.map(({ job }) => job);

test.each([
  ["orders", ["load", "report", "forecast"], []],
  ["rates", ["forecast"], []],
  ["report", ["forecast"], ["orders"]],
  ["forecast", [], ["orders", "rates"]],
])("%s comes before %j, and waits for %j", (job, after, roots) => {
  expect(names(downstreamOf({ job, nodes }))).toEqual(after);
  expect(names(rootStopsOf({ job, nodes }))).toEqual(roots);
});
