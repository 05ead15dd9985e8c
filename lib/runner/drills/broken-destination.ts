import { isWriting } from "@/lib/rules/decision/stages";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { DrillRun } from "./drill-host";
import type { Counts } from "./test-destination";
import { describeCounts, type Trial } from "./trial";
import { cannotTell, failed, passed, sameCounts, type Verdict } from "./verdict";

/** The job has to stop, keep what it has done and tell the truth about it. A resume then has to do only the rest. */
export async function drillBrokenDestination(trial: Trial, broken: string, oneRun: Counts): Promise<Verdict> {
  const { job, destination, host } = trial;
  const run = await destination.whileBroken(broken, () => host.start());
  const counts = await destination.count();
  const writing = job.stages.filter(isWriting).map(({ name }) => name);
  const flaw = judgeStop(run, writing, broken, counts, oneRun);
  if (flaw) return flaw;

  const stopped = `It stopped in ${run.stoppedIn} with ${describeCounts(counts)}`;
  // A write that arrived unanswered is one that a person finds, and does not order again.
  const arrived = run.stoppedIn === broken && counts[broken] === oneRun[broken];
  const from = job.stages[job.stages.findIndex(({ name }) => name === run.stoppedIn) + Number(arrived)]?.name;
  if (!from) return passed(`${stopped}, and did not write again.`);

  const { stop } = await host.resume(from).catch((error: unknown) => ({ stop: causeOf(error) }));
  const after = await destination.count();
  if (stop) return failed(`${stopped}, but a resume from ${from} did not finish: ${stop}`);
  if (sameCounts(after, oneRun)) return passed(`${stopped}. A resume from ${from} left ${describeCounts(after)}.`);
  return failed(`${stopped}, but a resume from ${from} left ${describeCounts(after)}, not ${describeCounts(oneRun)}.`);
}

function judgeStop(run: DrillRun, writing: string[], broken: string, counts: Counts, oneRun: Counts): Verdict | null {
  const has = `the destination has ${describeCounts(counts)}`;
  const surplus = (stage: string): number => (counts[stage] ?? 0) - (oneRun[stage] ?? 0);
  const position = writing.indexOf(broken);

  if (writing.some((stage) => surplus(stage) > 0)) return failed(`When ${broken} failed, it wrote twice: ${has}.`);
  if (!run.stop && sameCounts(counts, oneRun)) {
    return cannotTell(`The break for ${broken} did not stop it: ${has}. Give a break that lasts until its repair.`);
  }
  if (surplus(broken) < 0 && writing.slice(position + 1).some((stage) => counts[stage])) {
    return failed(`It went on although ${broken} had failed: ${has}.`);
  }
  if (!run.stop) return failed(`It ended as a success although ${broken} had failed: ${has}.`);

  const denied = writing.find((stage) => counts[stage] && !run.mayHaveWritten.includes(stage));
  if (denied) return failed(`It left on record that ${denied} wrote nothing, but ${has}.`);
  const lost = writing.slice(0, position).find((stage) => surplus(stage) < 0 && run.stoppedIn === broken);
  return lost ? failed(`When ${broken} failed, the result of ${lost} was lost: ${has}.`) : null;
}
