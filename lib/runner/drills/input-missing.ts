import { describeCounts, type Trial } from "./trial";
import { failed, passed, type Verdict } from "./verdict";

export async function drillMissingInput({ destination, host }: Trial): Promise<Verdict> {
  await destination.do("removeInput");
  const run = await host.start();
  const counts = await destination.count();
  if (Object.values(counts).some(Boolean)) {
    return failed(`With no input it wrote all the same: the destination has ${describeCounts(counts)}.`);
  }
  if (!run.stop) return failed("With no input it wrote nothing, but ended as a success, so nobody would be told.");
  return passed(`It stopped in ${run.stoppedIn}, and nothing reached the destination.`);
}
