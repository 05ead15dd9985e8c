import { isDeepStrictEqual } from "node:util";
import { defaultDefinition } from "@/lib/protocol/job-definition";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { periodOfStart } from "@/lib/rules/schedule/start-period";
import { isCron } from "@/lib/rules/schedule/types";
import type { HostJob } from "@/lib/runner/config/load-config";
import { NEW_WRAPPED_JOB } from "@/lib/runner/config/send-definition";
import { bareStages, withMarksOf } from "@/lib/runner/config/stage-lists";
import { keepKnownJob, readKnownJob, rulesOf, type RunRules } from "@/lib/runner/state/known-job";
import { jobFolder } from "@/lib/runner/state/period-folder";

/** The rules as the server would give them, as far as this host knows. A changed definition is kept for sending. */
export function offlineRules(job: HostJob): RunRules {
  const known = readKnownJob(jobFolder(job));
  const definition = JSON.parse(JSON.stringify(job.definition)) as HostJob["definition"];
  // Where the file is as it was, the server's word stands: a change in it may be waiting for a person.
  const changed = Object.entries(definition).filter(
    ([field, value]) => !isDeepStrictEqual(value, known.sent?.[field as keyof typeof definition]),
  );
  const defaults = { ...defaultDefinition(new Date()), ...(job.wrapped && NEW_WRAPPED_JOB) };
  const wanted = rulesOf({ ...defaults, ...known.rules, ...Object.fromEntries(changed) });
  const [flaw] = isCron(wanted.schedule) ? scheduleErrors(wanted.schedule, wanted.period, Date.now()) : [];
  if (flaw && !known.rules)
    throw job.errorAt(flaw.path === "period" ? ["period"] : ["schedule", flaw.path], flaw.message);

  const unsent = changed.length > 0 ? { name: job.name, definition, isWrapped: !!job.wrapped } : undefined;
  keepKnownJob(jobFolder(job), { unsent });
  const stages = withMarksOf(known.rules?.stages ?? [], bareStages(job.stages));
  return { ...((flaw && known.rules) || wanted), stages };
}

/** Null without a cron schedule. */
export function scheduledPeriod(job: HostJob, rules: RunRules, at: number): string | null {
  return periodOfStart(rules, { at, hostSchedule: job.definition.schedule })?.period ?? null;
}
