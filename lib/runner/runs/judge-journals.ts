import { foldRecords } from "@/lib/rules/decision/fold";
import { judgeRun } from "@/lib/rules/decision/judge-run";
import { readRun } from "@/lib/rules/decision/read-run";
import { vouchedStages } from "@/lib/rules/decision/run-stages";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { JobRules } from "@/lib/rules/decision/types";
import { hasWorked, wasSkipped, type Entry, type RunJournal, type Refusal } from "@/lib/runner/state/journal";
import type { KnownJob } from "@/lib/runner/state/known-job";

/** What a record says of its stages holds only in the graph that it ran with, which the job may have changed since. */
function stagesOfJournal(entries: Entry[], stages: Stage[]): Stage[] {
  const own = entries.findLast(({ record }) => record.stages)?.record.stages;
  if (!own || (isLine(own) && isLine(stages))) return stages;
  return vouchedStages({ stages, formerStages: [], confirmed: true }, own);
}

/** Why these runs of a period rule out another from the first stage, by the server's own rules; null if they do not. */
export function judgeJournals(journals: RunJournal[], jobStages: Stage[], period: string): Refusal | null {
  const runs = journals.flatMap(({ entries }) => {
    const stages = stagesOfJournal(entries, jobStages);
    const arrivals = entries.map(({ number, record }) => ({
      report: record,
      sequence: number,
      receivedAt: Date.now(),
    }));
    const run = readRun({ stages, period, runId: "", fold: foldRecords(arrivals) });
    if (entries.length === 0 || run.status === "refused") return [];
    return {
      stages,
      status: run.status,
      skippedBy: run.skippedBy,
      ...judgeRun({ stages, silenceSeconds: 0, maxDurationSeconds: 0 } as JobRules, run, Date.now()),
    };
  });
  const wasDone = journals.some(({ removed }) => removed?.[2] === "done");
  if (wasDone || runs.some(({ verdict, skippedBy }) => verdict.state === "ok" && !skippedBy)) {
    return { cause: "done", period, message: `${period} is already done, according to this host's journal.` };
  }
  const wrote = runs.some(
    ({ stages, status, mayHaveWritten }) =>
      status === "running" || stages.some(({ name, repeatSafe }) => !repeatSafe && mayHaveWritten.includes(name)),
  );
  const message = `According to this host's journal, an earlier run of ${period} may have written, so a person has to decide.`;
  return wrote ? { cause: "may_have_written", period, message } : null;
}

/**
 * Why a start that cannot ask has to wait, by what the server last told this host; null if it need not. People may have
 * acted on a stop since, so one that the server knows of is not started again without it, unless that can do no harm.
 */
export function standingRefusal(
  journals: RunJournal[],
  { heldPeriods = [] }: Pick<KnownJob, "heldPeriods">,
  stages: Stage[],
  period: string,
): Refusal | null {
  const endOf = ({ entries }: RunJournal): string => entries.at(-1)?.record.lastSeenAt ?? "";
  const refusal = journals.findLast(
    (each) => each.refusal?.period === period && !journals.some((run) => hasWorked(run) && endOf(run) > endOf(each)),
  )?.refusal;
  if (refusal) return { ...refusal, message: `When it was last reached, the server said: ${refusal.message}` };

  const isKnownStop = journals.some((run) => hasWorked(run) && !wasSkipped(run) && run.unsent.length === 0);
  const [, cause = isKnownStop ? "stopped" : null] = heldPeriods.find(([name]) => name === period) ?? [];
  if (!cause || (cause === "stopped" && stages.every((stage) => stage.repeatSafe || !isWriting(stage)))) return null;
  const state = cause === "resuming" ? "waiting to be resumed" : cause;
  return {
    cause,
    period,
    message: `When the server was last reached, ${period} was ${state}. The server cannot be reached now.`,
  };
}
