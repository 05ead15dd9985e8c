import { z } from "zod";
import { groupBy } from "@/lib/base/collections";
import { instant, jobName, prose, versionedPeriodKey, type PeriodKey } from "@/lib/base/fields";
import { clockFrom, sliceBySlice } from "@/lib/base/slices";
import { findJob, jobsById } from "@/lib/core/jobs/load-jobs";
import { addClosure } from "@/lib/core/periods/add-act";
import { withFacts, lockPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, type Period } from "@/lib/core/periods/period";
import { periodRows } from "@/lib/core/periods/period-row";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { countPeriods } from "@/lib/core/periods/spans";
import { PERIOD_COUNT, countStops, stopsMatching } from "@/lib/core/periods/stops-matching";
import { readTagScope, tagFilter } from "@/lib/core/periods/tag-scope";
import { plansOfSource } from "@/lib/core/sources/read-sources";
import { requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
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
  /** Also the other times of the span that is named after it. */
  wholeSpan: z.boolean().optional(),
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
  const [counted] = await query<{ stops: number; harmless: number }>(
    `SELECT ${PERIOD_COUNT} AS "stops", COALESCE(SUM(CASE WHEN p."harmless" THEN COALESCE(p."spanCount", 1) END), 0) AS "harmless" ${sql}`,
    ...parameters,
  );
  const found = await query<{ id: string; spanCount: number | null }>(
    `SELECT p."id", p."spanCount" ${sql} AND p."harmless" ORDER BY p."since", p."id" LIMIT ${MOST_AT_ONCE}`,
    ...parameters,
  );
  const items = await sliceBySlice(found, async (some) => {
    const ids = some.map(({ id }) => id);
    const stored = (await findRows("Period", "id", ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    const loaded = await withFacts((await jobsById(stored.map(({ jobId }) => jobId))).values(), stored);
    // Their job has changed since they were judged.
    for (const period of loaded.filter(({ unsaved }) => unsaved.row)) rejudge(period, now);
    const periods = loaded.filter(({ row }) => row.harmless);
    const rows = periods.map(({ row }) => row);
    const cautions = periods.map(await readSkipCautions(periods, now));
    return (await periodRows(rows)).map((row, at) => ({ ...row, cautions: cautions[at] ?? [] }));
  });
  return {
    items: items.flat(),
    nextCursor: null,
    more: Math.max(0, Number(counted?.harmless) - countPeriods(found)),
    unsafe: Number(counted?.stops) - Number(counted?.harmless),
    otherTeams,
    ...(scope && { tag: scope.tag }),
  };
}

type StopToSkip = z.infer<typeof stopToSkip>;

interface Skipped {
  skipped: number;
  left: PeriodKey[];
}

/** `at` dates the closures: their one time is what makes them a batch. */
async function skipSome(
  tx: Tx,
  actor: Actor,
  stops: StopToSkip[],
  reason: string,
  at: Date,
  now: Date,
): Promise<Skipped> {
  const periods = await lockPeriods(tx, stops);
  const cautionsOf = await readSkipCautions(periods.all, now);

  function isAsSeen(period: Period, { version, despite = [] }: StopToSkip): boolean {
    rejudge(period, now);
    const { row } = period;
    const overruled = new Set<string>(despite);
    return row.version === version && row.harmless && cautionsOf(period).every(({ code }) => overruled.has(code));
  }

  const result: Skipped = { skipped: 0, left: [] };
  for (const stop of stops) {
    const period = periods.find(stop);
    if (period && isAsSeen(period, stop)) {
      addClosure(period, actor, { as: "skipped", reason }, at);
      result.skipped += period.row.spanCount ?? 1;
    } else result.left.push({ job: stop.job, period: stop.period });
  }
  await settle(tx, periods.all, now);
  return result;
}

/** Skips just the periods that the person saw. One that has changed since, or has a caution they did not see, is left open. */
export async function skipMany(
  actor: Actor,
  { periods, reason }: z.infer<typeof skipsInput>,
  now: Date,
): Promise<Skipped> {
  requireRole(actor, "responder");
  const clock = clockFrom(now);
  const slices = await sliceBySlice(periods, (some) => write((tx) => skipSome(tx, actor, some, reason, now, clock())));
  return { skipped: slices.reduce((sum, { skipped }) => sum + skipped, 0), left: slices.flatMap(({ left }) => left) };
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
    const { system, queuedAtSource } = await plansOfSource(period, now);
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
