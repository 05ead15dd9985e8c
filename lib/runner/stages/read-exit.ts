import { isWriting } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { LineFindings } from "@/lib/runner/shell/watch-line";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import type { RunPlan } from "./run-plan";
import type { StageReport } from "./stage-report";

export type LineEnd = Pick<LineFindings, "failed" | "nothingToDo" | "foundNothing">;

interface StageEnd {
  report: StageReport;
  end: CommandEnd;
}

const IDLE_LINES = { guard: "its line's own test said no", lock: "its line's lock was held" };

/** What a command's end means, by its stage's exit codes and by what was seen inside its shell line. */
export function readExit(
  plan: RunPlan,
  { name, okExit = [], skipExit = [] }: StageConfig,
  report: StageReport,
  end: CommandEnd,
  line: LineEnd = {},
): StageEnd {
  if (end.how !== "exited") return { report, end };
  const hasGuards = plan.job.wrapped?.guards;
  const { failed } = line;
  const nothingToDo = hasGuards || line.nothingToDo === "lock" ? line.nothingToDo : undefined;
  const foundNothing = hasGuards && line.foundNothing;
  const noted = (cause: string): StageReport => ({
    ...report,
    notes: [...(report.notes ?? []), `Stage "${name}" ${cause}.`],
  });
  const idle = (why: string, objection: string | null): StageEnd => {
    if (objection) return { report, end: { how: "never_started", cause: `did no work, because ${why}. ${objection}` } };
    const cause = `had nothing to do: ${why}`;
    return { report: noted(cause), end: { how: "nothing_to_do", cause, skippedBy: nothingToDo ?? "exit_code" } };
  };
  const mayHaveActed =
    !!report.flaw ||
    !!report.items?.hasBegun ||
    !!report.artifact ||
    report.effects.some(({ state }) => state !== "not_done");

  // A guard speaks of today, and a lock of this moment. Neither says that the stopped period's work is done.
  if (nothingToDo && !mayHaveActed) {
    return idle(IDLE_LINES[nothingToDo], plan.orderId ? "The period's work is still to be done" : null);
  }
  const exits = [
    ...(failed ? [{ code: failed.exitCode, cause: failed.cause }] : []),
    { code: foundNothing ? 0 : end.code },
  ];
  const notOk = exits.filter(({ code }) => code !== 0 && !okExit.includes(code));
  const [failure, skip] = [notOk.find(({ code }) => !skipExit.includes(code)), notOk[0]];
  if (failure) return { report, end: { how: "exited", ...failure } };
  if (skip && mayHaveActed) {
    const cause = `exited with code ${skip.code}, which means nothing to do, but what it reported says otherwise`;
    return { report, end: { how: "exited", code: skip.code, cause } };
  }
  if (skip) {
    const objection = followsWrite(plan) ? "But an earlier run of this period has written" : null;
    return idle(`it exited with code ${skip.code}`, objection);
  }
  const code = failed?.exitCode ?? end.code;
  const clean: CommandEnd = { how: "exited", code: 0 };
  return { report: code ? noted(`exited with code ${code}, which counts as success`) : report, end: clean };
}

function followsWrite({ job, firstStage, repeatStages = [] }: RunPlan): boolean {
  return repeatStages.length > 0 || job.stages.slice(0, firstStage).some(isWriting);
}
