import { type Actor, requireRole } from "@/lib/access/actor";
import { responders } from "@/lib/access/users";
import { auditEntries } from "@/lib/audit/list-audit";
import type { PeriodKey } from "@/lib/fields";
import { jobView, scheduleAt } from "@/lib/jobs/job";
import { forReader } from "@/lib/records/job-data";
import { recordsOf } from "@/lib/records/list-records";
import { sourceOfJob } from "@/lib/sources/shared/read-sources";
import { rulesOf } from "./period";
import { currentPeriod, decisionView } from "./read-decision";
import { unwatchedOf } from "./unwatched";
import type { DecisionPage } from "./views";

const MOST_SHOWN = 100;

export async function readDecisionPage(actor: Actor, key: PeriodKey, now: Date): Promise<DecisionPage> {
  requireRole(actor, "viewer");
  const period = await currentPeriod(key, now);
  const people = await responders();
  // The checklist asks whether it was really due, so it shows the schedule of that time.
  const { schedule } = scheduleAt(period.job, (period.row.slotAt ?? now).getTime());
  return forReader(actor, {
    decision: await decisionView(period, now),
    job: { ...jobView(period.job, actor, now), schedule, stages: rulesOf(period).stages },
    source: await sourceOfJob(
      period.job,
      period.runs.map(({ runId }) => runId),
      now,
    ),
    records: await recordsOf(period.row.id, MOST_SHOWN),
    history: await auditEntries({ job: period.job.name, period: period.row.name }, MOST_SHOWN),
    people: people.map(({ id, name, joined }) => ({ id, name, joined })),
    unwatched: (await unwatchedOf([period]))[0] ?? null,
    otherLeadExists: people.some(({ id, role }) => id !== actor.id && role !== "responder"),
  });
}
