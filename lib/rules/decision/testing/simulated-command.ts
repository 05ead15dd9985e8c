import type { Report } from "../report";
import { allBefore, inWorkingOrder, needsOf } from "../stage-graph";
import { type Stage, isWriting } from "../stages";
import type { Writer } from "./histories/destination";
import type { History } from "./histories/history";
import { MOMENTS, type Mishap } from "./histories/mishaps";
import type { StageReports } from "./stage-reports";

/** Whatever tells the server of a command: the runner, or the job's own code. */
export interface Witness {
  /** Takes what is known as a stage is next, and gives whether it may start. */
  mayStart(stage: Stage, known: Report): boolean;
  end(report: Report): void;
  isDead: boolean;
}

export interface Execution {
  /** What the stage will really work on. Null where it lacks what an earlier stage should have left. */
  workOf(stage: Stage): string | null;
  /** The stages to run. All, unless given. */
  run?: string[];
  writer: Writer;
  witness: Witness;
  reports: StageReports;
  inCommand: Mishap["inCommand"];
  another(): Promise<void>;
}

/** A stage that has begun. */
interface Process {
  stage: Stage;
  /** Brings it to its next moment, and gives that. Nothing, once it is over. */
  step(): (typeof MOMENTS)[number] | undefined;
}

function startProcess({ plan, destination, writing }: History, stage: Stage, work: string, writer: Writer): Process {
  const before = allBefore(plan.stages, [stage.name]);
  const isPremature = writing.some((each) => before.includes(each.name) && !destination.hasAny(work, each));
  const moments = [...MOMENTS];
  let finishWrite: (() => void) | undefined;
  return {
    stage,
    step() {
      const moment = moments.shift();
      if (moment === "half_written" && isWriting(stage))
        finishWrite = destination.write(work, stage, writer, isPremature);
      if (moment === "written") finishWrite?.();
      return moment;
    },
  };
}

/**
 * Runs a job's stages, those that are ready side by side and in any order. It writes to the destination, and can die at
 * any moment. Stages that have lost their runner are the last to run, and may linger: then this gives what lets them finish.
 */
export async function simulateCommand(history: History, execution: Execution): Promise<(() => void) | undefined> {
  const { plan, dice } = history;
  const { witness, inCommand, writer, reports, run } = execution;
  const { stages, leftOut = [], cleanUps = [] } = plan;
  const live = new Set<Process>();
  for (const { name } of stages) if (run && !run.includes(name)) reports.set(name, "reused");

  const isReady = ({ name }: Stage): boolean =>
    !reports.states.has(name) &&
    needsOf(stages, name).every(
      (needed) =>
        reports.is(needed, "succeeded", "reused", "not_needed") ||
        (cleanUps.includes(name) && reports.is(needed, "failed")),
    );

  function begin(stage: Stage): void {
    const { name } = stage;
    if (leftOut.includes(name)) return reports.set(name, "not_needed");
    reports.set(name, "running");
    if (stage.kind === "external") reports.setEffect(name, "unknown");
    const mayStart = witness.mayStart(stage, reports.report("running"));
    if (witness.isDead) return;
    if (!mayStart) reports.setEffect(name, "not_done");
    const work = mayStart ? execution.workOf(stage) : null;
    if (work === null) reports.set(name, "failed");
    else live.add(startProcess(history, stage, work, writer));
  }

  function finish(stage: Stage): void {
    if (stage.kind === "external") reports.setEffect(stage.name, "confirmed");
    if (stage === inWorkingOrder(stages)[0] && !isWriting(stage)) reports.usedWorkFolder = true;
    reports.set(stage.name, "succeeded");
  }

  for (;;) {
    const choices = [...stages.filter(isReady), ...live];
    if (choices.length === 0) break;
    const next = choices.length > 1 ? dice.pick(choices) : choices[0]!;
    if (!("step" in next)) {
      begin(next);
      if (witness.isDead) return undefined;
      if (live.size > 1) history.tally.events.add("stages begun beside another");
      continue;
    }
    const { stage } = next;
    const moment = next.step();
    if (!moment) {
      live.delete(next);
      finish(stage);
    }
    if (inCommand?.stage !== stage.name || inCommand.moment !== moment) continue;
    const { blow } = inCommand;
    history.trace?.(`command: ${stage.name}, ${moment}, at ${JSON.stringify([...reports.states])}`);
    if (blow === "another start") {
      await execution.another();
      continue;
    }
    history.struck(blow);
    if (blow === "command fails" || blow === "command killed") {
      // The destination has plainly said no, and the stage says so.
      if (blow === "command fails" && moment === "before" && isWriting(stage) && dice.oneIn(2))
        reports.setEffect(stage.name, "not_done");
      reports.set(stage.name, "failed");
      live.delete(next);
      if (blow === "command fails") continue;
      if (live.size > 0) history.struck("stage killed beside one that failed");
      break;
    }
    witness.isDead = true;
    if (blow === "runner and command killed") return undefined;
    const goOn = (): undefined => {
      for (const process of live) while (process.step());
    };
    return dice.oneIn(2) ? goOn : goOn();
  }
  const hasFailed = stages.some(({ name }) => reports.is(name, "failed"));
  if (hasFailed && dice.oneIn(2))
    for (const { name } of stages) if (!reports.states.has(name)) reports.set(name, "skipped");
  witness.end(reports.report(hasFailed ? "failed" : "succeeded"));
  return undefined;
}
