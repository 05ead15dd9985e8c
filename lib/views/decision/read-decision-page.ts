import type { PeriodKey } from "@/lib/base/fields";
import { pacer } from "@/lib/base/slices";
import { jobView, scheduleAt } from "@/lib/core/jobs/job";
import { forReader } from "@/lib/core/jobs/job-data";
import { ownEntries } from "@/lib/core/jobs/own-entries";
import { unwatchedOf } from "@/lib/core/periods/unwatched";
import { sourceOfJob } from "@/lib/core/sources/read-sources";
import { requireRole } from "@/lib/platform/access/actor";
import { responders } from "@/lib/platform/access/users";
import type { Actor } from "@/lib/protocol/access";
import type { AuditEntryView } from "@/lib/protocol/audit";
import { namesOf } from "@/lib/protocol/job-names";
import type { DecisionPage } from "@/lib/protocol/periods";
import { auditEntries } from "@/lib/views/audit/list-audit";
import { recordsOf } from "./list-records";
import { readChain } from "./read-chain";
import { currentDecision, decisionView, runViewer } from "./read-decision";
import { runsOnPage } from "./runs-on-page";

const MOST_SHOWN = 100;
const MOST_IDS_SHOWN = 5;

function withFewIds(entry: AuditEntryView): AuditEntryView {
  const { ids } = entry.detail;
  return Array.isArray(ids) ? { ...entry, detail: { ...entry.detail, ids: ids.slice(0, MOST_IDS_SHOWN) } } : entry;
}

/** However much assistants have done, it pushes nobody else's entries out. */
async function historyOf(job: string[], period: string): Promise<AuditEntryView[]> {
  const where = { job: { in: job }, period };
  const latest = await auditEntries(where, MOST_SHOWN);
  const byAssistants = latest.filter(({ actor }) => actor.kind === "assistant");
  if (latest.length < MOST_SHOWN || byAssistants.length === 0) return latest;
  const others = await auditEntries({ ...where, actorKind: { not: "assistant" } }, MOST_SHOWN);
  return [...byAssistants, ...others].sort((a, b) => b.id - a.id);
}

export async function readDecisionPage(actor: Actor, key: PeriodKey, now: Date): Promise<DecisionPage> {
  requireRole(actor, "viewer");
  const decided = await currentDecision(key, now);
  const { period, facts, decision } = decided;
  const { shown, otherRuns } = runsOnPage(facts, decision);
  const pace = pacer();
  const records = await recordsOf(period.row.id, MOST_SHOWN);
  await pace();
  const people = await responders();
  // The checklist asks whether it was really due, so it shows the schedule of that time.
  const { schedule } = scheduleAt(period.job, (period.row.slotAt ?? now).getTime());
  const entries = await historyOf(namesOf(period.job), period.row.name);
  const isOwn = await ownEntries([period.job]);
  return forReader(actor, {
    decision: await decisionView(decided, shown.map(runViewer(decided)), now),
    otherRuns,
    job: { ...jobView(period.job, actor, now), schedule, stages: facts.job.stages },
    source: await sourceOfJob(
      period.job,
      (otherRuns ? shown : period.runs).map(({ runId }) => runId),
      now,
    ),
    records,
    history: entries.filter(({ job, at }) => isOwn(period.job, { job, at: new Date(at) })).map(withFewIds),
    people: people.map(({ id, name, joined }) => ({ id, name, joined })),
    unwatched: (await unwatchedOf([period]))[0] ?? null,
    chain: await readChain(period.job, period.row, now),
    otherLeadExists: people.some(({ id, role }) => id !== actor.id && role !== "responder"),
  });
}
