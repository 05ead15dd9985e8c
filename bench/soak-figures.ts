import { join } from "node:path";
import { prepareLoads, withDailyInstall } from "./daily-install";
import { median } from "./load";
import { timeVisit } from "./pages";
import { memoryDuring } from "./processes";
import type { Settings } from "./settings";
import { row, verdict, whole } from "./sheet";

const MINUTES = 10;
const FLAT = 1.1;

export const SOAK_METHOD = `${MINUTES} minutes at full speed: in each, 20 s of pings, of single records and of batches, with a triage page after each.
Memory is read every second. Flat means that the last three minutes' median is within a tenth of that of minutes 2 to 4.`;

export function measureSoak({ scratch, short }: Settings): Promise<void> {
  return withDailyInstall(join(scratch, "soak"), async (install) => {
    const loads = await prepareLoads(install);
    const seconds = short ? 1 : 20;
    let [stored, failed] = [0, 0];
    async function oneMinute(): Promise<void> {
      for (const load of Object.values(loads)) {
        const { accepted, errors } = await load(seconds);
        stored += accepted;
        failed += errors;
        await timeVisit(install.triage);
      }
    }
    const minutes: number[][] = [];
    while (minutes.length < (short ? 4 : MINUTES)) {
      const before = stored;
      const samples = await memoryDuring(install, oneMinute());
      minutes.push(samples);
      const memory = `${whole(median(samples))} MB, at most ${whole(Math.max(...samples))}`;
      row(`  minute ${minutes.length}`, memory, `${whole(stored - before)} stored`);
    }
    const [early, late] = [median(minutes.slice(1, 4).flat()), median(minutes.slice(-3).flat())];
    const peak = Math.max(...minutes.flat());
    row("records and pings stored", `${whole(stored)}, ${failed || "no"} errors`);
    row("memory, early and late", `${whole(early)} and ${whole(late)} MB`, "", verdict("flat", late <= early * FLAT));
    row("memory, the most", `${whole(peak)} MB`, "", verdict("under 500 MB", peak < 500));
  });
}
