import { parseArgs } from "node:util";
import { REAL_SHAPES, safetyTest } from "./safety-test";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: "40" },
    days: { type: "string", default: "12" },
    shapes: { type: "string", default: REAL_SHAPES.join() },
    keep: { type: "boolean", default: false },
  },
});
const [jobs, days] = [Number(values.jobs), Number(values.days)];
if (![jobs, days].every((count) => Number.isInteger(count) && count > 0))
  throw new Error("--jobs and --days take a whole number, from 1.");

const shapes = REAL_SHAPES.filter((shape) => values.shapes.split(",").includes(shape));
if (shapes.length < values.shapes.split(",").length) throw new Error(`--shapes takes some of: ${REAL_SHAPES.join()}.`);

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.on(signal, () => interruption.abort(`Ended by ${signal}.`));

const tally = await safetyTest({
  seed: values.seed,
  jobs,
  days,
  shapes,
  signal: interruption.signal,
  keep: values.keep ? (folder) => console.error(`The traces and the hosts' files are in ${folder}`) : undefined,
  onDay: (day, { faults, examples }) =>
    console.error(
      `Day ${day} of ${days}: ${faults.total} kills and faults, ${examples.length > 0 ? "with" : "no"} flaws`,
    ),
}).catch((error: unknown) => {
  console.error(error);
  // Jobs that were cut off would go on waiting for the server.
  process.exit(1);
});

console.log(`Seed ${values.seed}: ${jobs} jobs for ${days} days, in ${Math.round(process.uptime())} s\n\n${tally}`);
process.exitCode = tally.examples.length > 0 ? 1 : 0;
