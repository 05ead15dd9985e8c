// Where stages run side by side, no ping says anything of another stage, and one stage's end is not the run's.
import { justEnded, repeatsLast, type HeardStages, type Pinged } from "@/lib/core/records/ping-pairing";
import type { StageState } from "@/lib/rules/decision/report";
import { needsOf, stageNamed } from "@/lib/rules/decision/stage-graph";
import { names, type Stage } from "@/lib/rules/decision/stages";
import { pingReport, type PingReport, type Step } from "./ping-report";
import type { Ping } from "./read-ping";

const STATES: Partial<Record<string, StageState>> = { running: "running", succeeded: "succeeded", failed: "failed" };

const stateIn = (heard: HeardStages, stage: string): StageState | undefined =>
  Object.hasOwn(heard, stage) ? heard[stage] : undefined;

/** As `pingReport`, for a run of which `heard` is known so far. */
export function branchReport(ping: Ping, stages: Stage[], heard: HeardStages): { step: Step; report: PingReport } {
  const { step, report } = pingReport({ ...ping, stage: undefined }, []);
  if (!ping.stage) {
    // The job's word on all its stages, unless one has begun and not ended. A resume may have left some out.
    const [states, unheard] = [Object.values(heard), names(stages).filter((name) => !stateIn(heard, name))];
    const isWhole = !states.includes("running") && (!ping.orderId || states.includes("reused"));
    if (report.status !== "succeeded" || !isWhole) return { step, report };
    return { step, report: { ...report, stageStates: Object.fromEntries(unheard.map((name) => [name, "succeeded"])) } };
  }

  const name = stageNamed(stages, ping.stage)?.name ?? ping.stage;
  const state = step === "log" ? "succeeded" : STATES[report.status ?? ""];
  if (!state) return { step, report };
  const told = { ...report, stageStates: { [name]: state } };
  if (state === "failed") return { step, report: { ...told, failedStage: name } };
  if (state === "running") {
    const beginsAnew = needsOf(stages, name).length === 0 && !!stateIn(heard, name);
    return { step: beginsAnew ? "start" : "progress", report: told };
  }
  const isDone = (each: string): boolean =>
    each === name || ["succeeded", "reused"].includes(stateIn(heard, each) ?? "");
  if (step === "end" && names(stages).every(isDone)) return { step, report: told };
  return { step: "progress", report: { ...told, status: "running", exitCode: undefined } };
}

/** A failure ends its run at once, while other branches may go on. Whether this ping is one of theirs, and no new run's. */
export function isOfEndedRun(
  { job, pairing: { last }, order }: Pinged,
  ping: Ping,
  report: PingReport,
  now: number,
): boolean {
  if (!last?.stages || (ping.period && ping.period !== last.period)) return false;
  if (ping.rid ? ping.rid !== last.runId : ping.orderId && ping.orderId !== last.orderId) return false;
  // Not the same ping of the next run, where that is due within a minute.
  const mayRepeat = !!ping.rid || (!order && justEnded(job, last, now) && repeatsLast(job, last, last.failed, now));
  // The job's own success, after that of its last stage.
  if (!ping.stage) return mayRepeat && report.status === "succeeded" && !last.failed;
  const [stage, state] = Object.entries(report.stageStates ?? {})[0] ?? [];
  if (!stage) return false;
  const before = stateIn(last.stages, stage);
  if (before) return before === state ? mayRepeat : before === "running";
  return !!ping.rid || (last.failed && !order && now - last.at <= job.silenceSeconds * 1000);
}
