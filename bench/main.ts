import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Argument, program } from "commander";
import { measureAlerts } from "./alert-figures";
import { HISTORY_METHOD, measureHistory } from "./history-figures";
import { HOST_METHOD, measureHost } from "./host-figures";
import { measureImport } from "./import-figures";
import { ITEMS_METHOD, measureItems } from "./item-figures";
import { OUTAGE_METHOD, measureOutage } from "./outage-figures";
import { findPeer } from "./peer";
import { PINGS_METHOD, measurePings } from "./ping-figures";
import { PLANS_METHOD, measurePlans } from "./plan-figures";
import { RATES_METHOD, measureRates } from "./rate-figures";
import { REFUSALS_METHOD, measureRefusals } from "./refusal-figures";
import { SCALE_METHOD, measureScale } from "./scale-figures";
import type { Settings } from "./settings";
import { describeMachine, machineLoad, whole } from "./sheet";
import { SIZE_METHOD, measureSize } from "./size-figures";
import { SOAK_METHOD, measureSoak } from "./soak-figures";
import { SOURCES_METHOD, measureSources } from "./source-figures";
import { STALLS_METHOD, measureStalls } from "./stall-figures";
import { UPGRADE_METHOD, measureUpgrade } from "./upgrade-figures";
import { WALL_METHOD, measureWall } from "./wall-figures";
import { measureWrapping } from "./wrap-figures";
import { YEAR_METHOD, measureYear } from "./year-figures";

const PARTS = {
  rates: { measure: measureRates, method: RATES_METHOD },
  scale: { measure: measureScale, method: SCALE_METHOD },
  history: { measure: measureHistory, method: HISTORY_METHOD },
  pings: { measure: measurePings, method: PINGS_METHOD },
  stalls: { measure: measureStalls, method: STALLS_METHOD },
  host: { measure: measureHost, method: HOST_METHOD },
  outage: { measure: measureOutage, method: OUTAGE_METHOD },
  upgrade: { measure: measureUpgrade, method: UPGRADE_METHOD },
  size: { measure: measureSize, method: SIZE_METHOD },
  sources: { measure: measureSources, method: SOURCES_METHOD },
  wall: { measure: measureWall, method: WALL_METHOD },
  year: { measure: measureYear, method: YEAR_METHOD },
  soak: { measure: measureSoak, method: SOAK_METHOD },
  wrap: {
    measure: measureWrapping,
    method:
      "Wraps `true` against a real server, in turns with a bare Node start. Then the server hangs, or a backlog waits.",
  },
  items: { measure: measureItems, method: ITEMS_METHOD },
  plans: { measure: measurePlans, method: PLANS_METHOD },
  refusals: { measure: measureRefusals, method: REFUSALS_METHOD },
  alerts: { measure: measureAlerts, method: "Starts are missed on a real server, which also sends to a channel." },
  import: { measure: measureImport, method: "One sheet is uploaded three times, while pages and heartbeats go on." },
};
type Part = keyof typeof PARTS;

program
  .name("npm run bench --")
  .addArgument(
    new Argument("[parts...]", "what to measure")
      .choices(Object.keys(PARTS))
      .default(["rates", "scale", "wall", "soak"]),
  )
  .option("--short", "only show that the parts work")
  .addHelpText(
    "after",
    `
BENCH_PEER_URL             the list of checks of a running Healthchecks; each of them is pinged
BENCH_PEER_COOKIE          a signed-in cookie for it, as sessionid=...
BENCH_DATABASE_URL         an empty PostgreSQL database for one part, other than scale, wall, wrap, refusals and alerts
BENCH_ALERTS_DATABASE_URL  the same for alerts`,
  )
  .parse();

const { BENCH_PEER_URL, BENCH_PEER_COOKIE = "", BENCH_DATABASE_URL } = process.env;
const peer = BENCH_PEER_URL ? await findPeer(BENCH_PEER_URL, BENCH_PEER_COOKIE) : null;
// Beside the checkout and not in the temporary folder, which may be in memory, where a sync costs nothing.
mkdirSync("data", { recursive: true });
const settings: Settings = { scratch: mkdtempSync(join("data", "bench-")), peer, short: program.opts().short === true };

console.log(`${describeMachine()}, ${BENCH_DATABASE_URL ? "PostgreSQL" : "SQLite"}`);
if (settings.short) console.log("Short form: smaller and briefer than the methods say. These figures mean nothing.");
try {
  for (const name of program.processedArgs[0] as Part[]) {
    const began = performance.now();
    console.log(`\n== ${name}\n${PARTS[name].method}\n`);
    await PARTS[name].measure(settings);
    console.log(`(${whole((performance.now() - began) / 1000)} s, ${machineLoad()})`);
  }
} finally {
  rmSync(settings.scratch, { recursive: true });
}
