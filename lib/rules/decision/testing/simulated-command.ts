import type { Effect, Report } from "../report";
import { type Stage, isWriting } from "../stages";
import type { Writer } from "./histories/destination";
import type { History } from "./histories/history";
import { MOMENTS, type Mishap } from "./histories/mishaps";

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
  from: number;
  writer: Writer;
  witness: Witness;
  inCommand: Mishap["inCommand"];
  another(): Promise<void>;
}

/**
 * Runs a job's stages from one of them. It writes to the destination, and can die at any moment. A stage that has lost
 * its runner is the last to run, and may linger: then this gives what lets it finish.
 */
export async function simulateCommand(history: History, execution: Execution): Promise<(() => void) | undefined> {
  const { plan, destination, dice } = history;
  const { witness, inCommand, writer } = execution;
  let known: Report = { effects: [] };
  const setEffect = (stage: string, state: Effect["state"]) => {
    const others = known.effects!.filter((effect) => effect.stage !== stage);
    known = { ...known, effects: [...others, { key: "default", stage, state }] };
  };

  for (const stage of plan.stages.slice(execution.from)) {
    const { name } = stage;
    const fail = (): undefined => void witness.end({ ...known, status: "failed", failedStage: name });
    if (stage.kind === "external") setEffect(name, "unknown");
    const mayStart = witness.mayStart(stage, { ...known, status: "running" });
    if (witness.isDead) return undefined;
    if (!mayStart) {
      setEffect(name, "not_done");
      return fail();
    }
    const work = execution.workOf(stage);
    if (work === null) return fail();

    let finishWrite: (() => void) | undefined;
    const beginWrite = () => (finishWrite ??= isWriting(stage) ? destination.write(work, stage, writer) : () => {});
    for (const moment of MOMENTS) {
      if (moment === "half_written") beginWrite();
      if (moment === "written") beginWrite()();
      if (inCommand?.stage !== name || inCommand.moment !== moment) continue;
      const { blow } = inCommand;
      history.trace?.(`command for ${work}: ${name}, ${moment}`);
      if (blow === "another start") {
        await execution.another();
        continue;
      }
      history.struck(blow);
      if (blow === "command fails" || blow === "command killed") {
        // The destination has plainly said no, and the stage says so.
        if (blow === "command fails" && moment === "before" && isWriting(stage) && dice.oneIn(2))
          setEffect(name, "not_done");
        return fail();
      }
      witness.isDead = true;
      if (blow === "runner and command killed") return undefined;
      const goOn = () => void (moment === "written" || beginWrite()());
      return dice.oneIn(2) ? goOn : goOn();
    }
    if (stage.kind === "external") setEffect(name, "confirmed");
    known = {
      ...known,
      lastStage: name,
      ...(stage === plan.stages[0] && !isWriting(stage) && { usedWorkFolder: true }),
    };
  }
  witness.end({ ...known, status: "succeeded" });
  return undefined;
}
