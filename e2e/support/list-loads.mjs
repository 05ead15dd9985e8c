// Given to Node with --import, it writes the address of each module that the process loads to the file TEST_LOADS.
import { appendFileSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function load(url, context, next) {
  appendFileSync(process.env.TEST_LOADS, `${url}\n`);
  return next(url, context);
}
