import type { RunView } from "@/lib/protocol/periods";
import { stageMarks } from "@/lib/rules/decision/stage-marks";
import type { JobRules, JudgedRun } from "@/lib/rules/decision/types";
import type { Period } from "./period";

const HOUR_SECONDS = 3600;
const WIDEST_ZONE_GAP_HOURS = 26;
const SLACK_SECONDS = 120;

/** A resume is late by design, and says nothing about the host's zone. */
function timing(
  { row }: Period,
  { graceSeconds }: JobRules,
  run: JudgedRun,
): Pick<RunView, "lateSeconds" | "hoursOff"> {
  if (!row.slotAt || run.startedAt === null || run.orderId) return { lateSeconds: null, hoursOff: null };
  const off = (run.startedAt - row.slotAt.getTime()) / 1000;
  const hours = Math.round(off / HOUR_SECONDS);
  const wholeHours =
    hours !== 0 && Math.abs(hours) <= WIDEST_ZONE_GAP_HOURS && Math.abs(off - hours * HOUR_SECONDS) <= SLACK_SECONDS;
  return { lateSeconds: off > graceSeconds ? Math.round(off) : null, hoursOff: wholeHours ? hours : null };
}

export function runView(period: Period, rules: JobRules, run: JudgedRun): RunView {
  const fields: Omit<JudgedRun, "beganAt" | "heardAt"> = Object.assign(
    { ...run },
    { beganAt: undefined, heardAt: undefined },
  );
  return {
    ...fields,
    startedAt: run.startedAt === null ? null : new Date(run.startedAt).toISOString(),
    lastSeenAt: new Date(run.lastSeenAt).toISOString(),
    stages: stageMarks(rules.stages, run),
    periodInferred: period.runs.some(({ runId, inferred }) => inferred && runId === run.runId),
    ...timing(period, rules, run),
  };
}
