import { parseArgs } from "node:util";
import { ON_POSTGRESQL } from "../support/database";
import type { Blow } from "./blows";
import { CAN_MOUNT } from "./disks";
import { killTest } from "./kill-test";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    kills: { type: "string", default: "100" },
    postgresql: { type: "boolean", default: false },
    log: { type: "boolean", default: false },
  },
});
const kills = Number(values.kills);
if (!Number.isInteger(kills) || kills < 1) throw new Error("--kills takes a whole number, from 1.");
if (values.postgresql && !CAN_MOUNT) console.error("No disk is filled, because only root can mount one.");

const VICTIMS: Blow[] = values.postgresql ? ["postmaster", "backend", "server"] : ["server"];
const DISKS: Blow[] = values.postgresql && CAN_MOUNT ? ["full data disk", "full WAL disk"] : [];
const KILLS_PER_FULL_DISKS = 20;
const blows = Array.from({ length: kills }, (_, at) => [
  VICTIMS[at % VICTIMS.length]!,
  ...(at % KILLS_PER_FULL_DISKS === 0 ? DISKS : []),
]).flat();

const { acknowledged, failed, lost, twice, faults } = await killTest({
  blows,
  seed: values.seed,
  onBlow: (count) => count % 10 === 0 && console.error(`${count} of ${blows.length}`),
  log: values.log ? console.error : () => {},
});

const listed = (counts: [string, number][]) => counts.map(([name, count]) => `${count} ${name}`).join(", ");
console.log(`${values.postgresql || ON_POSTGRESQL ? "PostgreSQL" : "SQLite"}, seed ${values.seed}: ${kills} kills in ${Math.round(process.uptime())} s
Blows: ${listed([...VICTIMS, ...DISKS].map((blow) => [blow, blows.filter((each) => each === blow).length]))}
Acknowledged: ${listed(Object.entries(acknowledged))}
Requests cut off by a kill of the server: ${failed["cut off"]}
Requests refused with a clear 503: ${failed.refused}
Lost: ${lost.length}
Stored twice: ${twice.length}
Other faults: ${faults.length}`);
for (const line of [...lost, ...twice, ...faults]) console.log(line);
if (lost.length + twice.length + faults.length > 0) process.exitCode = 1;
