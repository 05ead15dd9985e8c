import { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { instant, jobName, prose, versionedPeriodKey, type PeriodKey } from "@/lib/base/fields";
import { findJob, jobsById } from "@/lib/core/jobs/load-jobs";
import { addClosure } from "@/lib/core/periods/add-act";
import { withFacts, lockPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, type Period } from "@/lib/core/periods/period";
import { periodRows } from "@/lib/core/periods/period-row";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { countStops, stopsMatching } from "@/lib/core/periods/stops-matching";
import { readTagScope, tagFilter } from "@/lib/core/periods/tag-scope";
import { plansOfSource } from "@/lib/core/sources/read-sources";
import { requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import { findRows, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { SKIP_CAUTIONS, type Skippable, type SkipCaution } from "@/lib/protocol/periods";
import { actsOf } from "@/lib/rules/decision/acts";
import { judgeRuns } from "@/lib/rules/decision/judge-runs";
import { STOPPED_STATES } from "@/lib/rules/decision/types";

const MOST_AT_ONCE = 1000;

export const skippableQuery = z.object({
  from: instant.optional(),
  to: instant.optional(),
  job: jobName.optional(),
  tag: tagFilter,
  /** As in Triage's search box. */
  q: z.string().max(200).optional(),
  /** Stopped states, with commas between them. */
  state: z
    .string()
    .max(200)
    .transform((list) => list.split(","))
    .pipe(z.array(z.enum(STOPPED_STATES)))
    .optional(),
});

const stopToSkip = versionedPeriodKey.extend({
  /** The cautions that the person has seen, and skips it in spite of. */
  despite: z.array(z.enum(SKIP_CAUTIONS)).max(SKIP_CAUTIONS.length).optional(),
});
export const skipsInput = z.object({ periods: z.array(stopToSkip).min(1).max(MOST_AT_ONCE), reason: prose() });

/** The harmless stops that match, oldest first. Skipping them brings up the next thousand. */
export async function listSkippable(
  actor: Actor,
  { from, to, job, tag, q, state }: z.infer<typeof skippableQuery>,
  now: Date,
): Promise<Skippable> {
  requireRole(actor, "viewer");
  const scope = await readTagScope(tag, now);
  const filter = {
    search: q,
    states: state,
    from: from ? new Date(from) : undefined,
    to: to ? new Date(to) : undefined,
    job: job && (await findJob(job)).name,
  };
  const { sql, parameters } = await stopsMatching(filter, scope && { ...scope, blocking: new Map() });
  const otherTeams = scope?.blocking.size
    ? await countStops(await stopsMatching(filter, { ...scope, jobs: new Map() }))
    : 0;
  const [counted] = await query<{ stops: bigint; harmless: bigint }>(
    `SELECT COUNT(*) AS "stops", COUNT(*) FILTER (WHERE p."harmless") AS "harmless" ${sql}`,
    ...parameters,
  );
  const found = await query<{ id: string }>(
    `SELECT p."id" ${sql} AND p."harmless" ORDER BY p."since", p."id" LIMIT ${MOST_AT_ONCE}`,
    ...parameters,
  );
  const ids = found.map(({ id }) => id);
  const rows = (await findRows("Period", "id", ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const periods = await withFacts((await jobsById(rows.map(({ jobId }) => jobId))).values(), rows);
  const cautions = periods.map(await readSkipCautions(periods, now));
  return {
    items: (await periodRows(rows)).map((row, at) => ({ ...row, cautions: cautions[at] ?? [] })),
    nextCursor: null,
    more: Math.max(0, Number(counted?.harmless) - MOST_AT_ONCE),
    unsafe: Number(counted?.stops) - Number(counted?.harmless),
    otherTeams,
    ...(scope && { tag: scope.tag }),
  };
}

/** Skips just the periods that the person saw. One that has changed since, or has a caution they did not see, is left open. */
export async function skipMany(
  actor: Actor,
  input: z.infer<typeof skipsInput>,
  now: Date,
): Promise<{ skipped: number; left: PeriodKey[] }> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const periods = await lockPeriods(tx, input.periods);
    const cautionsOf = await readSkipCautions(periods.all, now);

    function isAsSeen(period: Period, { version, despite = [] }: z.infer<typeof stopToSkip>): boolean {
      rejudge(period, now);
      const { row } = period;
      const overruled = new Set<string>(despite);
      return row.version === version && row.harmless && cautionsOf(period).every(({ code }) => overruled.has(code));
    }

    const left: PeriodKey[] = [];
    for (const stop of input.periods) {
      const period = periods.find(stop);
      if (period && isAsSeen(period, stop)) addClosure(period, actor, { as: "skipped", reason: input.reason }, now);
      else left.push({ job: stop.job, period: stop.period });
    }
    await settle(tx, periods.all, now);
    return { skipped: input.periods.length - left.length, left };
  });
}

/** Gives, for each of these stops, the signs that somebody is working on it or that it left something behind. */
async function readSkipCautions(periods: Period[], now: Date): Promise<(period: Period) => SkipCaution[]> {
  const ids = periods.map(({ row }) => row.id);
  const standing = (await findRows("Handoff", "periodId", ids)).filter(
    ({ status }) => status === "open" || status === "accepted",
  );
  const handoffs = groupBy(standing, ({ periodId }) => periodId);
  const retriedBy = new Map<Period, string | null>();
  for (const period of periods) {
    const { system, queuedAtSource } = await plansOfSource(period.job, period.runs, now);
    if (queuedAtSource === "retry") retriedBy.set(period, system);
  }

  return (period) => {
    const { row, acts } = period;
    const handoff = handoffs
      .get(row.id)
      ?.toSorted((a, b) => a.createdAt.getTime() - b.createdAt.getTime())
      .at(-1);
    const answer = actsOf(acts, "answer", "items").at(-1);
    const note = actsOf(acts, "note").at(-1);
    const hasArtifact = judgeRuns(factsOf(period), now.getTime()).some(
      ({ artifact }) => Object.keys(artifact).length > 0,
    );

    const cautions: SkipCaution[] = [];
    const system = retriedBy.get(period);
    if (system) cautions.push({ code: "retry_pending", person: null, system });
    if (handoff) cautions.push({ code: "handed_off", person: { id: handoff.toId, name: handoff.toName } });
    if (row.ownerId && row.ownerId !== handoff?.toId)
      cautions.push({ code: "taken", person: { id: row.ownerId, name: row.owner ?? "" } });
    if (answer) cautions.push({ code: "answered", person: answer.by });
    if (note) cautions.push({ code: "noted", person: note.by });
    if (hasArtifact) cautions.push({ code: "artifact", person: null });
    return cautions;
  };
}
