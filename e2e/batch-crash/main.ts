import { parseArgs } from "node:util";
import { lightenEnvironment } from "../support/short-lived.mjs";
import { batchCrashTest } from "./batch-crash-test";
import { HABITS } from "./batch-on-call";
import { planBatch } from "./plan";
import { killsOf, report } from "./report";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    batches: { type: "string", default: "240" },
    only: { type: "string" },
    answers: { type: "string", default: "truthful" },
    port: { type: "string", default: "0" },
  },
});
const numbers =
  values.only?.split(",").map(Number) ?? Array.from({ length: Number(values.batches) }, (_, at) => at + 1);
if (numbers.length === 0 || !numbers.every(Number.isInteger))
  throw new Error("--batches takes a whole number from 1, and --only the numbers of batches, such as 7,12.");
const habit = HABITS.find((each) => each === values.answers);
if (!habit) throw new Error(`--answers takes one of: ${HABITS.join(", ")}.`);

lightenEnvironment();
const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort());

let [ended, kills] = [0, 0];
const { outcomes, serverDeaths } = await batchCrashTest({
  batches: numbers.map((number) => ({ plan: planBatch(values.seed, number), habit })),
  port: Number(values.port),
  signal: interruption.signal,
  onOutcome(outcome) {
    const { plan, flaws, story } = outcome;
    if (flaws.length > 0 || values.only)
      console.error([`${plan.name}: ${plan.way}, ${plan.form}`, ...story, ...flaws, ""].join("\n"));
    kills += killsOf(outcome);
    if (++ended % 10 === 0) console.error(`${ended} of ${numbers.length} batches, ${kills} kills`);
  },
});

const flaws = outcomes.flatMap(({ plan, flaws }) => flaws.map((flaw) => `${plan.name}: ${flaw}`));
console.log(`Seed ${values.seed}: ${kills} kills in ${ended} batches, in ${Math.round(process.uptime())} s
${report(outcomes, serverDeaths)}

Batches with a flaw: ${outcomes.filter((outcome) => outcome.flaws.length > 0).length}`);
for (const flaw of flaws) console.log(flaw);
if (flaws.length > 0 || kills === 0 || interruption.signal.aborted) process.exitCode = 1;
