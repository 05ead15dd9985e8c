import type { Statement } from "@/lib/base/statement";
import { isWork, type Step } from "@/lib/rules/shell/steps";
import { runSays } from "@/lib/runner/system/run-says";
import type { TraceEvent } from "./line-watch";

const NOT_FOUND = 127;
const BROKEN_PIPE = 141;

export interface Judgement {
  /** A failure that the line's own exit code hides. `cause` completes 'Stage "run" …' and holds no argument. */
  failed?: { exitCode: number; cause: Statement };
  /** The line's own test said no, or its lock was held, before any work was done. */
  nothingToDo?: "guard" | "lock";
  /** The exit code 1 is that of a grep at the end of a pipeline, which found nothing. The line has succeeded. */
  foundNothing?: true;
}

interface End {
  step: Step;
  status: number;
  /** The innermost step that gave this status. */
  origin: Step;
  /** The origin's own end was noted, and has been judged there. */
  isPassedOn: boolean;
  /** What had ended last, as this step began. */
  previous?: End;
}

/** What the steps of a line came to. The first step is the whole command, and ends with its exit code. */
export function judgeLine(steps: Step[], events: TraceEvent[], exitCode: number, okCodes: number[]): Judgement {
  const { ends, begun } = replay(steps, [...events, { id: 0, status: exitCode }]);
  const last = ends.at(-1) as End;
  const didWork = hasDoneWork(steps, begun);
  const lastEnds = new Map(ends.map((end) => [end.step, end]));
  const seenToFail = new Set(ends.flatMap(({ step, status }) => (status !== 0 && step.isHandled ? step.id : [])));

  const failures = ends.filter((end) => {
    const { step, origin, status } = end;
    if (status === 0 || end.isPassedOn || okCodes.includes(status) || isDecline(end)) return false;
    if (origin.role === "test" && status > 1) return true;
    if (origin.role === "cd" && !didWork) return true;
    if (step.isHandled || step.isIgnored || (step.isRetried && lastEnds.get(step) !== end)) return false;
    // The line handles only a failure that it sees, and it sees none while the pipeline's last member succeeds.
    const pipeline = steps[step.feeds ?? -1];
    if (pipeline && (pipeline.cutOffCodes?.includes(status) || seenToFail.has(pipeline.id))) return false;
    return isFailure(end);
  });
  const [first] = failures.toSorted((a, b) => a.origin.id - b.origin.id);
  if (first) {
    const isPlain = first.status === exitCode && first.step.feeds === undefined && first.origin.role !== "test";
    return isPlain ? {} : { failed: { exitCode: first.status, cause: causeOf(first) } };
  }

  if (exitCode === 1 && last.origin.isFilter && !last.origin.isNeeded) return { foundNothing: true };
  if (didWork || (exitCode !== 0 && !isDecline(last))) return {};
  if (ends.some(isHeld)) return { nothingToDo: "lock" };
  // A test with nothing behind it is a check, and its exit code is the job's result.
  const guards = (test: Step): boolean =>
    steps.some(({ id, role }) => id > test.id && role !== "test" && role !== "value");
  return begun.some((step) => step.role === "test" && guards(step)) ? { nothingToDo: "guard" } : {};
}

/** A step that is last in its process, or that `set -e` stopped at, has no end of its own: it gets the one around it. */
function replay(steps: Step[], events: TraceEvent[]): { ends: End[]; begun: Step[] } {
  const ends: End[] = [];
  const begun: Step[] = [];
  const latestWithin = new Map<number | null, { step: Step; previous?: End; end?: End }>();

  function trace(step: Step, status: number, previous?: End): Omit<End, "step" | "status"> {
    const inner = latestWithin.get(step.id);
    if (inner && !inner.end) return trace(inner.step, status, inner.previous);
    if (inner?.end && (inner.end.status === status || inner.step.isNegated)) return { ...inner.end, isPassedOn: true };
    return { origin: step, isPassedOn: false, previous };
  }

  for (const { id, status } of events) {
    const step = steps[id];
    if (!step) continue;
    if (status === undefined) {
      begun.push(step);
      latestWithin.delete(id);
      latestWithin.set(step.within, { step, previous: ends.findLast(({ origin }) => origin.role !== "minor") });
    } else {
      const end = { ...trace(step, status), step, status };
      ends.push(end);
      latestWithin.set(step.within, { step, end });
    }
  }
  return { ends, begun };
}

/** In a line that is all `echo` and the like, what follows the last test is the work. */
function hasDoneWork(steps: Step[], begun: Step[]): boolean {
  if (steps.some(({ role }) => isWork(role))) return begun.some(({ role }) => isWork(role));
  const lastGuard = begun.findLastIndex(({ role }) => role === "test" || role === "lock");
  return begun.slice(lastGuard + 1).some(({ role }) => role === "minor");
}

function isHeld({ origin, status }: End): boolean {
  return origin.role === "lock" && status === origin.heldCode;
}

/** A test said no, a lock was held, or `exit` passed that on. `[ … ] || exit 1` asks for a failure. */
function isDecline(end: End): boolean {
  const { origin, status, previous } = end;
  if (origin.role === "test") return status === 1 && !(origin.followsWork && !origin.isHandled);
  if (origin.role !== "exit" || !previous) return isHeld(end);
  return isHeld(previous) || (Boolean(origin.passesOn) && isDecline(previous));
}

function isFailure({ origin, status }: End): boolean {
  if (origin.role === "value") return status >= (origin.failsFrom ?? 1) && status !== BROKEN_PIPE;
  if (origin.role === "minor" || origin.role === "tidying") return Boolean(origin.isNeeded);
  return origin.role === "question" ? status > 1 : origin.role !== "loop";
}

function causeOf({ step, origin, status }: End): Statement {
  if (origin.role === "test") {
    return status > 1 ? runSays("testBroke", { code: status }) : runSays("testFalseAfterWork");
  }
  // A word that is no program may be a piece of a password.
  const isName = status !== NOT_FOUND && /^(?!.*_rg_)[\w.+-]{1,60}$/.test(origin.program ?? "");
  const who = isName && origin.role !== "exit" ? runSays("named", { name: origin.program ?? "" }) : runSays("aCommand");
  return runSays(step.feeds === undefined ? "failedInLine" : "failedInPipeline", { who, code: status });
}
