import { isDeepStrictEqual } from "node:util";
import { defaultDefinition } from "@/lib/jobs/definition";
import type { HostJob } from "@/lib/runner/load-config";
import { jobFolder } from "@/lib/runner/period-folder";
import { sameStages } from "@/lib/runner/same-stages";
import { scheduleErrors } from "@/lib/schedule/check-schedule";
import { inferSlot, periodOfSlot } from "@/lib/schedule/periods";
import { isCron } from "@/lib/schedule/types";
import { keepKnownJob, readKnownJob, rulesOf, type RunRules } from "./known-job";

/** The rules as the server would give them, as far as this host knows. A changed definition is kept for sending. */
export function offlineRules(job: HostJob): RunRules {
  const known = readKnownJob(jobFolder(job));
  const definition = JSON.parse(JSON.stringify(job.definition)) as HostJob["definition"];
  // Where the file is as it was, the server's word stands: a change in it may be waiting for a person.
  const changed = Object.entries(definition).filter(
    ([field, value]) => !isDeepStrictEqual(value, known.sent?.[field as keyof typeof definition]),
  );
  const rules = rulesOf({ ...defaultDefinition(new Date()), ...known.rules, ...Object.fromEntries(changed) });
  const [flaw] = isCron(rules.schedule) ? scheduleErrors(rules.schedule, rules.period, Date.now()) : [];
  if (flaw) throw job.errorAt(flaw.path === "period" ? ["period"] : ["schedule", flaw.path], flaw.message);

  keepKnownJob(jobFolder(job), { ...known, unsent: changed.length > 0 ? { name: job.name, definition } : undefined });
  // A person's `repeatSafe` marks are only in the server's list.
  const marked = known.rules?.stages ?? [];
  return { ...rules, stages: sameStages(job.stages, marked) ? marked : job.stages };
}

/** The period of a run that starts now; null without a cron schedule. */
export function scheduledPeriod({ schedule, period, graceSeconds }: RunRules): string | null {
  if (!isCron(schedule)) return null;
  const slot = inferSlot(schedule, Date.now(), graceSeconds);
  return slot === null ? null : periodOfSlot(schedule, period, slot);
}
