import { parseArgs } from "node:util";
import { ON_POSTGRESQL } from "../support/database";
import { killTest } from "./kill-test";

const { values } = parseArgs({
  options: { seed: { type: "string", default: "1" }, kills: { type: "string", default: "100" } },
});
const kills = Number(values.kills);
if (!Number.isInteger(kills) || kills < 1) throw new Error("--kills takes a whole number, from 1.");

const { acknowledged, cutOff, lost, faults } = await killTest({
  kills,
  seed: values.seed,
  onKill: (kill) => kill % 10 === 0 && console.error(`${kill} of ${kills}`),
});

console.log(`${ON_POSTGRESQL ? "PostgreSQL" : "SQLite"}, seed ${values.seed}: ${kills} kills in ${Math.round(process.uptime())} s
Acknowledged: ${acknowledged.records} records, ${acknowledged.answers} answers, ${acknowledged.orders} orders
Requests cut off by a kill: ${cutOff}
Lost: ${lost.length}
Other faults: ${faults.length}`);
for (const line of [...lost, ...faults]) console.log(line);
if (lost.length + faults.length > 0) process.exitCode = 1;
