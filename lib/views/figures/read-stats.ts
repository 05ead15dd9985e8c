import { z } from "zod";
import { groupBy, mustGet } from "@/lib/base/collections";
import { badInput, fieldError } from "@/lib/base/errors";
import { jobName, label, optional, tagKey } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { pacer } from "@/lib/base/slices";
import { statements } from "@/lib/base/statement";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { hasTag } from "@/lib/core/jobs/tags";
import { readTallies, spanOfHistory } from "@/lib/features/figures/read-tallies";
import { addTally, emptyTally, type Tally } from "@/lib/features/figures/tally";
import { figures as english } from "@/lib/i18n/en/figures";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { Figures, Stats } from "@/lib/protocol/figures";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { describeTally, stopsByStage } from "./describe-tally";
import { isRangeEnd, stepsOf, timeOfEnd } from "./range";

const says = statements("figures.errors", english.errors);

const rangeEnd = z.string().refine(isRangeEnd, saying(says("notATime")));

export const statsQuery = z.object({
  job: optional(jobName).describe("One job, by its name or a former one. It may be archived."),
  tag: optional(label(200)).describe("Only the jobs that have this tag now."),
  from: optional(rangeEnd).describe("An RFC 3339 time or a date. The range includes it."),
  to: optional(rangeEnd).describe("An RFC 3339 time, which the range leaves out, or a date, which it includes."),
  timeZone: optional(label(100)).describe("For dates, days and nights. UTC, unless given."),
  archived: optional(z.enum(["true", "false"])).describe("Whether archived jobs count too. They do not, unless asked."),
});

export type StatsQuery = z.infer<typeof statsQuery>;

interface CountedJob {
  id: number;
  job: string;
  tags: string[];
  archived: boolean;
}

async function jobsMatching({ job, tag, archived }: StatsQuery): Promise<CountedJob[]> {
  const listed =
    archived === "true" ? { OR: [{ backlog: null }, { backlog: { not: "delete" } }] } : { archivedAt: null };
  const rows = await read().job.findMany({
    where: job ? { id: (await findJob(job)).id } : listed,
    select: { id: true, name: true, definition: true, archivedAt: true },
  });
  return rows
    .map(({ id, name, definition, archivedAt }) => {
      const { tags = [] } = JSON.parse(definition) as Partial<JobDefinition>;
      return { id, job: name, tags, archived: archivedAt !== null };
    })
    .filter((each) => !tag || hasTag(each, tag))
    .sort((a, b) => (a.job < b.job ? -1 : 1));
}

/** Each tag as the oldest of its jobs spells it. */
function jobsByTag(jobs: CountedJob[]): { tag: string; ids: number[] }[] {
  const uses = jobs.toSorted((a, b) => a.id - b.id).flatMap(({ id, tags }) => tags.map((tag) => ({ id, tag })));
  return [...groupBy(uses, ({ tag }) => tagKey(tag))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, some]) => ({ tag: some[0]?.tag ?? key, ids: [...new Set(some.map(({ id }) => id))] }));
}

export async function readStats(actor: Actor, query: StatsQuery): Promise<Stats> {
  requireRole(actor, "viewer");
  const { timeZone = "UTC" } = query;
  const zone = zoneNamed(timeZone);
  const from = query.from ? timeOfEnd(query.from, "from", zone) : null;
  const to = query.to ? timeOfEnd(query.to, "to", zone) : null;
  if (from !== null && to !== null && to < from) throw badInput(fieldError("to", says("endsBeforeStart")));

  const jobs = await jobsMatching(query);
  const ids = jobs.map(({ id }) => id);
  const [first, last] = (from === null || to === null ? await spanOfHistory(ids) : null) ?? [to ?? 0, from ?? 0];
  const { unit, bounds } = stepsOf(from ?? first, to ?? last, zone);
  const { byJob, byStep } = await readTallies(ids, bounds);

  const sumOf = (some: number[]): Tally => some.reduce((sum, id) => addTally(sum, mustGet(byJob, id)), emptyTally());
  const total = sumOf(ids);
  const iso = (time = 0): string => new Date(time).toISOString();
  const pace = pacer();
  async function described<Label>(labelled: [Label, Tally][]): Promise<(Label & Figures)[]> {
    const all: (Label & Figures)[] = [];
    for (const [label, tally] of labelled) {
      all.push({ ...label, ...describeTally(tally, zone) });
      await pace();
    }
    return all;
  }
  return {
    items: await described(jobs.map(({ id, ...job }) => [job, mustGet(byJob, id)])),
    from: from === null ? null : iso(from),
    to: to === null ? null : iso(to),
    timeZone,
    total: describeTally(total, zone),
    tags: await described(jobsByTag(jobs).map(({ tag, ids }) => [{ tag, jobs: ids.length }, sumOf(ids)])),
    stages: stopsByStage(total),
    series: {
      unit,
      steps: await described(byStep.map((step, at) => [{ from: iso(bounds[at]), to: iso(bounds[at + 1]) }, step])),
    },
  };
}
