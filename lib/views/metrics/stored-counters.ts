import { BUCKETS, RUN_RESULTS, type Amounts, type Histogram } from "@/lib/features/figures/counters";
import { STOPPED_STATES } from "@/lib/rules/decision/types";

/** What follows the metric's name, and the value. */
type Line = [suffix: string, value: number | undefined];

function metric(name: string, type: "counter" | "histogram", help: string, lines: Line[]): string {
  const samples = lines.map(([suffix, value = 0]) => `resumegate_${name}${suffix} ${value}\n`);
  return `\n# HELP resumegate_${name} ${help}\n# TYPE resumegate_${name} ${type}\n${samples.join("")}`;
}

/** In Prometheus's text format. prom-client's histograms take only single observations, and these are stored as sums. */
export function storedCounters(amounts: Amounts): string {
  function histogram(name: string, help: string, stored: Histogram): string {
    let count = 0;
    const buckets = BUCKETS.map((seconds): Line => {
      count += amounts[`${stored} ${seconds}`] ?? 0;
      return [`_bucket{le="${seconds === Infinity ? "+Inf" : seconds}"}`, count];
    });
    const sum = (amounts[`${stored} ms`] ?? 0) / 1000;
    return metric(name, "histogram", help, [...buckets, ["_sum", sum], ["_count", count]]);
  }

  return [
    metric(
      "runs_total",
      "counter",
      "Runs that have ended, by their result.",
      RUN_RESULTS.map((result) => [`{result="${result}"}`, amounts[`runs ${result}`]]),
    ),
    metric(
      "stops_total",
      "counter",
      "Periods that have stopped, by the state in which they first did.",
      STOPPED_STATES.map((state) => [`{state="${state}"}`, amounts[`stops ${state}`]]),
    ),
    metric("resumes_total", "counter", "Resumes that have started.", [["", amounts.resumes]]),
    metric("cost_usd_total", "counter", "The cost that runs have reported.", [["", (amounts.costMicroUsd ?? 0) / 1e6]]),
    histogram("run_duration_seconds", "How long ended runs took.", "duration"),
    histogram("stop_acknowledge_seconds", "From a stop until a person first took it or acted on it.", "acknowledge"),
    histogram("stop_recover_seconds", "From a stop until the period succeeded, or was closed as done.", "recover"),
  ].join("");
}
