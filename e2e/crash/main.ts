import { parseArgs } from "node:util";
import { crashTest, flawsOf, hasDuplicate, isOnce, type Outcome } from "./crash-test";
import { describeKill } from "./kills";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    graph: { type: "boolean" },
  },
});

let told = 0;
const outcomes = await crashTest({
  seed: values.seed,
  shape: values.graph ? "graph" : "line",
  choose: (kills) => kills.filter((kill) => new RegExp(values.only).test(describeKill(kill))),
  onWave(sofar, total) {
    for (const flaw of flawsOf(sofar.slice(told))) console.error(flaw);
    told = sofar.length;
    console.error(`${told} of ${total}`);
  },
});

const count = (which: (outcome: Outcome) => unknown) => outcomes.filter(which).length;
const tally = (names: string[]) =>
  [...new Set(names)]
    .sort()
    .map((name) => `${name} ${names.filter((each) => each === name).length}`)
    .join(", ");
const points = new Set(outcomes.map(({ kill }) => kill.point.name));
const flaws = flawsOf(outcomes);

console.log(`Seed ${values.seed}: ${outcomes.length} kills at ${points.size} steps, in ${Math.round(process.uptime())} s
Where: ${tally(outcomes.map(({ kill }) => kill.point.stage ?? "runner"))}
Killed: ${tally(outcomes.map(({ kill }) => kill.victims.join("+")))}
History made unreadable: ${count(({ kill }) => kill.history)}
Endings: ${tally(outcomes.map(({ ending }) => ending))}

| the period ended with | Resumegate | just run it again |
|---|---|---|
| one file and one message | ${count(({ left, ending }) => isOnce(left) && ending !== "handed off")} | ${count(({ leftByRerun }) => isOnce(leftByRerun))} |
| a hand-off | ${count(({ ending }) => ending === "handed off")} | |
| a duplicate | ${count(({ left }) => hasDuplicate(left))} | ${count(({ leftByRerun }) => hasDuplicate(leftByRerun))} |
| of those, a second message | ${count(({ left }) => left.messages > 1)} | ${count(({ leftByRerun }) => leftByRerun.messages > 1)} |

Flaws: ${flaws.length}`);
for (const flaw of flaws) console.log(flaw);
if (flaws.length > 0 || outcomes.length === 0) process.exitCode = 1;
