import { foldRecords } from "@/lib/decision/fold";
import { readRun } from "@/lib/decision/read-run";
import { judgeRun } from "@/lib/decision/judge-run";
import type { Stage } from "@/lib/decision/stages";
import type { JobRules } from "@/lib/decision/types";
import type { Refusal } from "@/lib/runner/run-outcome";
import type { RunJournal } from "./journal-file";

/** Why these runs of a period rule out another from the first stage, by the server's own rules; null if they do not. */
export function judgeJournals(journals: RunJournal[], stages: Stage[], period: string): Refusal | null {
  const runs = journals.flatMap(({ entries }) => {
    const arrivals = entries.map(({ number, record }) => ({
      report: record,
      sequence: number,
      receivedAt: Date.now(),
    }));
    const run = readRun({ stages, period, runId: "", fold: foldRecords(arrivals) });
    if (entries.length === 0 || run.status === "refused") return [];
    return {
      status: run.status,
      ...judgeRun({ stages, silenceSeconds: 0, maxDurationSeconds: 0 } as JobRules, run, Date.now()),
    };
  });
  if (runs.some(({ verdict }) => verdict.state === "ok")) {
    return { cause: "done", period, message: `${period} is done already, by this host's journal.` };
  }
  const wrote = runs.some(
    ({ status, mayHaveWritten }) =>
      status === "running" || stages.some(({ name, repeatSafe }) => !repeatSafe && mayHaveWritten.includes(name)),
  );
  const message = `By this host's journal, an earlier run of ${period} may have written, so a person has to decide.`;
  return wrote ? { cause: "may_have_written", period, message } : null;
}

/** What the server last said against this period, unless this host has been allowed to run it since. */
export function standingRefusal(journals: RunJournal[], period: string): Refusal | null {
  const worked = ({ entries }: RunJournal): boolean => entries.some(({ record }) => record.status !== "refused");
  const endOf = ({ entries }: RunJournal): string => entries.at(-1)?.record.lastSeenAt ?? "";
  const refusal = journals.findLast(
    (each) => each.refusal?.period === period && !journals.some((run) => worked(run) && endOf(run) > endOf(each)),
  )?.refusal;
  return refusal ? { ...refusal, message: `When it was last reached, the server said: ${refusal.message}` } : null;
}
