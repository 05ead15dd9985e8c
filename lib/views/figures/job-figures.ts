import { readTallies } from "@/lib/features/figures/read-tallies";
import type { ChosenRange, Figures } from "@/lib/protocol/figures";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { describeTally } from "./describe-tally";

/** By job ID, with an entry for each. It is cheaper than `readStats`, because it makes no series. */
export async function figuresByJob(
  jobIds: number[],
  { from, to, timeZone }: Pick<ChosenRange, "from" | "to" | "timeZone">,
): Promise<Map<number, Figures>> {
  const { byJob } = await readTallies(jobIds, [Date.parse(from), Date.parse(to)]);
  const zone = zoneNamed(timeZone);
  return new Map([...byJob].map(([id, tally]) => [id, describeTally(tally, zone)]));
}
