import type { DrillInput } from "@/lib/protocol/drills";
import { isWriting } from "@/lib/rules/decision/stages";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { DrillRun } from "./drill-host";
import type { Counts } from "./test-destination";
import { describeCounts, type Trial, type InTrial } from "./trial";

export type Verdict = Omit<DrillInput["results"][number], "drill">;

export const passed = (detail: string): Verdict => ({ outcome: "passed", detail });
export const failed = (detail: string): Verdict => ({ outcome: "failed", detail });
export const skipped = (detail: string): Verdict => ({ outcome: "skipped", detail });
export const cannotTell = (detail: string): Verdict => ({ outcome: "cannot_tell", detail });

function sameCounts(one: Counts, other: Counts): boolean {
  return Object.entries(one).every(([stage, count]) => other[stage] === count);
}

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

const PLAINLY_REFUSED = `echo '{"effect": {"state": "not_done"}}' >> "$RESUMEGATE_REPORT_FILE"; exit 1`;

export async function drillDoubleStart(inTrial: InTrial, oneRun: Counts): Promise<Verdict> {
  const wrong = (counts: Counts): string => `left ${describeCounts(counts)}, not ${describeCounts(oneRun)}.`;
  const together = await inTrial(startTogether);
  if (!sameCounts(together, oneRun)) return failed(`Two starts at once, and a third after them, ${wrong(together)}`);

  const { early, after } = await inTrial(startAfterEarlyStop);
  if (Object.values(early).some(Boolean)) {
    return failed(
      `An input or compute stage writes: stopped before its first writing stage, it had left ${describeCounts(early)}. ` +
        `The lease lets a second start through then, which left ${describeCounts(after)}.`,
    );
  }
  if (!sameCounts(after, oneRun)) return failed(`A second start, after a stop before any write, ${wrong(after)}`);
  return passed(`Two starts at once left ${describeCounts(oneRun)}, and so did a second start after an early stop.`);
}

async function startTogether({ host, destination }: Trial): Promise<Counts> {
  await Promise.all([host.start(), host.start()]);
  await host.start();
  return destination.count();
}

/** The lease trusts the stages' kinds: a period whose writing stages never began is free for another start. */
async function startAfterEarlyStop({ job, host, destination }: Trial): Promise<{ early: Counts; after: Counts }> {
  await host.start(
    job.stages.map((stage) => (isWriting(stage) ? { ...stage, run: PLAINLY_REFUSED, output: "text" } : stage)),
  );
  const early = await destination.count();
  await host.start();
  return { early, after: await destination.count() };
}

/** Two hosts that share no lease: first one after the other, then at once, which a look before the write would not survive. */
export async function refusesDuplicates(
  inTrial: InTrial,
  oneRun: Counts,
): Promise<{ refuses: boolean; counts: Counts }> {
  for (const atOnce of [false, true]) {
    const counts = await inTrial(async ({ host, anotherHost, destination }) => {
      const other = await anotherHost();
      await (atOnce ? Promise.all([host.start(), other.start()]) : host.start().then(() => other.start()));
      return destination.count();
    });
    if (Object.entries(counts).some(([stage, count]) => count > (oneRun[stage] ?? 0)))
      return { refuses: false, counts };
    if (!sameCounts(counts, oneRun)) throw new Error(`Two starts left only ${describeCounts(counts)}.`);
  }
  return { refuses: true, counts: oneRun };
}
