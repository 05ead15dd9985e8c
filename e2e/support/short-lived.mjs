/**
 * Node's flags for a process that lives for seconds. V8 would spend a third of its time on optimising code and on
 * growing the heap, and never win that back. The packed file's test and the benchmarks run without them.
 */
export const SHORT_LIVED = ["--no-opt", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering", "--min-semi-space-size=16"];
