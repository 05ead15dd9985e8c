import { asDetail, joinPhrases, type Phrase, type Statement } from "@/lib/base/statement";
import type { DrillInput } from "@/lib/protocol/drills";
import { isLine, withDownstream } from "@/lib/rules/decision/stage-graph";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import { phraseOf } from "@/lib/runner/system/cause-of";
import type { DrillRun } from "./drill-host";
import { drillSays } from "./drill-says";
import type { Counts } from "./test-destination";
import { describeCounts, type Trial, type InTrial } from "./trial";

export type Verdict = Omit<DrillInput["results"][number], "drill">;

export const passed = (detail: Phrase): Verdict => ({ outcome: "passed", ...asDetail(detail) });
export const failed = (detail: Phrase): Verdict => ({ outcome: "failed", ...asDetail(detail) });
export const skipped = (detail: Phrase): Verdict => ({ outcome: "skipped", ...asDetail(detail) });
export const cannotTell = (detail: Phrase): Verdict => ({ outcome: "cannot_tell", ...asDetail(detail) });

function sameCounts(one: Counts, other: Counts): boolean {
  return Object.entries(one).every(([stage, count]) => other[stage] === count);
}

export async function drillMissingInput({ job: { stages }, destination, host }: Trial): Promise<Verdict> {
  await destination.do("removeInput");
  const run = await host.start();
  const counts = await destination.count();
  // A branch that reads no input is right to go on.
  const inputs = names(stages.filter(({ kind }) => kind === "input"));
  if ((isLine(stages) ? names(stages) : withDownstream(stages, inputs)).some((stage) => counts[stage])) {
    return failed(drillSays("wroteWithoutInput", { counts: describeCounts(counts) }));
  }
  if (!run.stop) return failed(drillSays("succeededWithoutInput"));
  const stage = run.stoppedIn ?? "";
  if (Object.values(counts).some(Boolean))
    return passed(drillSays("stoppedWith", { stage, counts: describeCounts(counts) }));
  return passed(drillSays("stoppedWithoutInput", { stage }));
}

/** The job has to stop, keep what it has done and tell the truth about it. A resume then has to do only the rest. */
export async function drillBrokenDestination(trial: Trial, broken: string, oneRun: Counts): Promise<Verdict> {
  const { job, destination, host } = trial;
  const run = await destination.whileBroken(broken, () => host.start());
  const counts = await destination.count();
  const flaw = judgeStop(run, job.stages, broken, counts, oneRun);
  if (flaw) return flaw;

  const stopped = drillSays("stoppedWith", { stage: run.stoppedIn ?? "", counts: describeCounts(counts) });
  const then = (next: Statement): Phrase => joinPhrases([stopped, next]);
  // A write that arrived unanswered is one that a person finds, and does not order again.
  const hasArrived = (stage: string): boolean => !!counts[stage] && counts[stage] === oneRun[stage];
  const toRun = withDownstream(
    job.stages,
    run.unfinished.filter((stage) => !hasArrived(stage)),
  );
  const [from] = toRun;
  if (!from) return passed(then(drillSays("noSecondWrite")));

  const { stop } = await host.resume(toRun).catch((error: unknown) => ({ stop: phraseOf(error) }));
  const after = await destination.count();
  if (stop) return failed(then(drillSays("resumeFailed", { stage: from, why: stop })));
  const left = { stage: from, counts: describeCounts(after) };
  if (sameCounts(after, oneRun)) return passed(then(drillSays("resumeLeft", left)));
  return failed(then(drillSays("resumeLeftWrong", { ...left, wanted: describeCounts(oneRun) })));
}

function judgeStop(run: DrillRun, stages: Stage[], broken: string, counts: Counts, oneRun: Counts): Verdict | null {
  const seen = { stage: broken, counts: describeCounts(counts) };
  const surplus = (stage: string): number => (counts[stage] ?? 0) - (oneRun[stage] ?? 0);
  const writing = names(stages.filter(isWriting));
  const dependants = withDownstream(stages, [broken]).filter((stage) => stage !== broken);

  if (writing.some((stage) => surplus(stage) > 0)) return failed(drillSays("wroteTwice", seen));
  if (!run.stop && sameCounts(counts, oneRun)) {
    return cannotTell(drillSays("breakTooShort", seen));
  }
  if (surplus(broken) < 0 && dependants.some((stage) => counts[stage])) {
    return failed(drillSays("wentOn", seen));
  }
  if (!run.stop) return failed(drillSays("falseSuccess", seen));

  const denied = writing.find((stage) => counts[stage] && !run.mayHaveWritten.includes(stage));
  if (denied) return failed(drillSays("deniedWrite", { ...seen, stage: denied }));
  const lost = writing.find(
    (stage) => surplus(stage) < 0 && !run.unfinished.includes(stage) && run.stoppedIn === broken,
  );
  return lost ? failed(drillSays("resultLost", { ...seen, lost })) : null;
}

const PLAINLY_REFUSED = `echo '{"effect": {"state": "not_done"}}' >> "$RESUMEGATE_REPORT_FILE"; exit 1`;

export async function drillDoubleStart(inTrial: InTrial, oneRun: Counts): Promise<Verdict> {
  const wanted = describeCounts(oneRun);
  const together = await inTrial(startTogether);
  if (!sameCounts(together, oneRun))
    return failed(drillSays("togetherWrong", { counts: describeCounts(together), wanted }));

  const { early, after } = await inTrial(startAfterEarlyStop);
  if (Object.values(early).some(Boolean)) {
    return failed(drillSays("earlyStageWrites", { early: describeCounts(early), counts: describeCounts(after) }));
  }
  if (!sameCounts(after, oneRun))
    return failed(drillSays("secondStartWrong", { counts: describeCounts(after), wanted }));
  return passed(drillSays("doubleStartSafe", { counts: wanted }));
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
    if (!sameCounts(counts, oneRun)) throw new Error(`Two starts left only ${describeCounts(counts).text}.`);
  }
  return { refuses: true, counts: oneRun };
}
