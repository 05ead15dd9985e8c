import { addAct } from "@/lib/core/periods/add-act";
import { factsOf, refusalOf, type Period } from "@/lib/core/periods/period";
import { serverSays } from "@/lib/core/periods/server-says";
import type { StoredRun } from "@/lib/core/periods/stored-runs";
import { SYSTEM } from "@/lib/platform/access/actor";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { stopForRefusal } from "@/lib/rules/decision/lease";
import { isInLine, type StartRefusal } from "@/lib/rules/decision/report";
import { unscheduledPeriods } from "@/lib/rules/schedule/start-period";
import type { Incoming } from "./add-to-run";

const EMPTIED = serverSays("outputEmptied");

/**
 * Where a refused start goes on record: in its own period, and in an extra one if its own cannot show that its work was
 * dropped. Nowhere if it is on record already. The server's refusals and a host's own both come through here.
 */
export async function storeRefusedStart(
  period: Period,
  item: Incoming,
  refusal: StartRefusal,
  periodNamed: (name: string) => Promise<Period>,
  now: Date,
): Promise<[Period, Incoming][]> {
  const { runId, report } = item;
  // A start that was told to wait is on record again when it comes to wait for its own job, and if it is refused in the end.
  const earlier = refusalOf(period, runId);
  const hasMovedOn = !refusal.waits || (isInLine(refusal) && !isInLine(earlier?.value.why));
  if (earlier && !(earlier.value.why?.waits && hasMovedOn)) return [];

  const { definition } = period.job;
  const { graceSeconds } = definition;
  // Other refusals have no say in this until there is an order, and one batch can bring hundreds of them.
  const mayMatter = ({ runId, fold }: StoredRun): boolean => !!fold.seen || runId === refusal.emptiedOutputOf;
  const facts = factsOf(period.orders.length > 0 ? period : { ...period, runs: period.runs.filter(mayMatter) });
  // A host may refuse a start that the server had granted, which then is a run here already.
  const before = judgePeriod({ ...facts, runs: facts.runs.filter((run) => run.runId !== runId) }, now.getTime());
  const at = report.lastSeenAt ? Date.parse(report.lastSeenAt) : now.getTime();
  const hasLostOutput =
    before.verdict.state === "ok" && before.runs.some((run) => run.runId === refusal.emptiedOutputOf);
  if (hasLostOutput) addAct(period, SYSTEM, { kind: "dispute", reason: EMPTIED.text, reasonStatement: EMPTIED }, now);
  const hasAlert = hasLostOutput || period.row.alertPhase !== null;
  const start = { by: refusal.by, at, graceSeconds, hasAlert, dueAt: facts.dueAt };
  const wanted = refusal.waits ? null : stopForRefusal(start, before);
  // It came for this very period, whose work has been taken over while it waited.
  const place = earlier && wanted === "extra_period" ? null : wanted;

  const startedAt = report.startedAt ? Date.parse(report.startedAt) : at;
  const { slotAt, name } = period.row;
  const isOffSchedule =
    !refusal.by && refusal.period === name && slotAt && Math.abs(startedAt - slotAt.getTime()) > graceSeconds * 1000;
  const marked = (dropped: boolean): Incoming => {
    const filed = {
      ...report,
      refusal: { ...refusal, ...(isOffSchedule && { expectedAt: slotAt.toISOString() }), dropped },
    };
    return { ...item, report: filed, json: JSON.stringify(filed) };
  };
  if (place !== "extra_period") return [[period, marked(place !== null)]];

  let extra: Period | undefined;
  for (const candidate of [...unscheduledPeriods(definition, startedAt), runId, `${runId}-refused`]) {
    if (candidate === name) continue;
    extra = await periodNamed(candidate);
    // Each dropped start may have had its own arguments, so two never share a period.
    if (extra.runs.length === 0 && extra.acts.length === 0) break;
  }
  // Its own period comes last. A start that asks again is placed where its run ID was seen last, and the extra one is free.
  return [...(extra ? [[extra, marked(true)] satisfies [Period, Incoming]] : []), [period, marked(false)]];
}
