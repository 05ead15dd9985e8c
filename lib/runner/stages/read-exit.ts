import type { Statement } from "@/lib/base/statement";
import { withUpstream } from "@/lib/rules/decision/stage-graph";
import { isWriting } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { LineFindings } from "@/lib/runner/shell/watch-line";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import type { RunPlan } from "./run-plan";
import type { StageReport } from "./stage-report";

export type LineEnd = Pick<LineFindings, "failed" | "nothingToDo" | "foundNothing">;

interface StageEnd {
  report: StageReport;
  end: CommandEnd;
}

const IDLE_LINES = { guard: "guardFalse", lock: "lockHeld" } as const;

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
  const noted = (cause: Statement): StageReport => ({
    ...report,
    notes: [...(report.notes ?? []), stageDid({ name }, cause)],
  });
  const idle = (why: Statement, objection: "idleInResume" | "idleAfterWrite" | null): StageEnd => {
    if (objection) return { report, end: { how: "never_started", cause: runSays(objection, { why }) } };
    const cause = runSays("nothingToDo", { why });
    return { report: noted(cause), end: { how: "nothing_to_do", cause, skippedBy: nothingToDo ?? "exit_code" } };
  };
  const mayHaveActed =
    !!report.flaw ||
    !!report.items?.hasBegun ||
    !!report.artifact ||
    report.effects.some(({ state }) => state !== "not_done");

  // A guard speaks of today, and a lock of this moment. Neither says that the stopped period's work is done.
  if (nothingToDo && !mayHaveActed) {
    return idle(runSays(IDLE_LINES[nothingToDo]), plan.orderId ? "idleInResume" : null);
  }
  const exits = [
    ...(failed ? [{ code: failed.exitCode, cause: failed.cause }] : []),
    { code: foundNothing ? 0 : end.code },
  ];
  const notOk = exits.filter(({ code }) => code !== 0 && !okExit.includes(code));
  const [failure, skip] = [notOk.find(({ code }) => !skipExit.includes(code)), notOk[0]];
  if (failure) return { report, end: { how: "exited", ...failure } };
  if (skip && mayHaveActed) {
    const cause = runSays("skipContradicted", { code: skip.code });
    return { report, end: { how: "exited", code: skip.code, cause } };
  }
  if (skip) {
    return idle(runSays("skipExit", { code: skip.code }), followsWrite(plan, name) ? "idleAfterWrite" : null);
  }
  const code = failed?.exitCode ?? end.code;
  const clean: CommandEnd = { how: "exited", code: 0 };
  return { report: code ? noted(runSays("okExit", { code })) : report, end: clean };
}

/** What another branch has written says nothing of whether this one has work. */
function followsWrite({ job, reused, repeatStages = [] }: RunPlan, stage: string): boolean {
  const upstream = withUpstream(job.stages, [stage]).filter((name) => reused.includes(name));
  return repeatStages.length > 0 || job.stages.some((each) => isWriting(each) && upstream.includes(each.name));
}
