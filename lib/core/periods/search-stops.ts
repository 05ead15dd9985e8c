import { memoize } from "@/lib/base/collections";
import { jobKey, storable } from "@/lib/base/fields";
import { pacer } from "@/lib/base/slices";
import type { Statement } from "@/lib/base/statement";
import { LOCALES } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { query } from "@/lib/platform/database/sql";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { stateNameOf } from "@/lib/protocol/state-names";
import type { Verdict } from "@/lib/rules/decision/types";
import { FIRST_QUIET_RANK } from "./cache-columns";
import { summaryOf } from "./stored-summary";

// Not in SQL, where case and the width of a character would count, and our own wording is not stored.

type Matcher = (text: string | null | undefined) => boolean;

function matcherFor(search: string): Matcher {
  const plain = (text: string): string => jobKey(text).toLowerCase();
  const wanted = plain(storable(search));
  return (text) => !!text && plain(text).includes(wanted);
}

/** About 10 ms of work. */
const ROWS_AT_ONCE = 1000;

interface JobRow {
  id: number;
  name: string;
  formerNames: string | null;
  definition: string;
}

/** The IDs of the jobs whose name, former name, tag or owner holds the text. */
export async function searchJobs(search: string): Promise<number[]> {
  const matches = matcherFor(search);
  const found: number[] = [];
  const pace = pacer();
  for (let after: number | undefined = 0; after !== undefined; await pace()) {
    const jobs: JobRow[] = await query(
      `SELECT "id", "name", "formerNames", "definition" FROM "Job" WHERE "id" > ? ORDER BY "id" LIMIT ${ROWS_AT_ONCE}`,
      after,
    );
    for (const { id, name, formerNames, definition } of jobs) {
      const { tags = [], owner } = JSON.parse(definition) as Partial<JobDefinition>;
      if ([name, owner, ...(JSON.parse(formerNames ?? "[]") as string[]), ...tags].some(matches)) found.push(id);
    }
    after = jobs[ROWS_AT_ONCE - 1]?.id;
  }
  return found;
}

/** What a row says of its verdict, in every language. */
function verdictTexts(verdict: Verdict): string[] {
  return LOCALES.map(translator).flatMap((t) => [
    t(`states.state.${stateNameOf(verdict)}`),
    t(`states.reason.${verdict.reason}`),
  ]);
}

interface StopRow extends Verdict {
  id: string;
  jobId: number;
  rank: number;
  since: Date;
  name: string;
  owner: string | null;
  summary: string;
}

function stopsAfter(last?: StopRow): Promise<StopRow[]> {
  return query(
    `SELECT "id", "jobId", "rank", "since", "name", "owner", "state", "reason", "summary" FROM "Period"
     WHERE "rank" < ${FIRST_QUIET_RANK} ${last ? `AND ("rank", "since", "id") > (?, ?, ?)` : ""}
     ORDER BY "rank", "since", "id" LIMIT ${ROWS_AT_ONCE}`,
    ...(last ? [last.rank, last.since, last.id] : []),
  );
}

/** The jobs that match as above, and the other jobs' open stops whose period, assignee or reason holds the text. */
export async function searchStops(search: string): Promise<{ jobIds: number[]; periodIds: string[] }> {
  const matches = matcherFor(search);
  const jobIds = new Set(await searchJobs(search));
  // Many stops say the same, and to word it costs more than all else.
  const verdictMatches = memoize(ROWS_AT_ONCE, (verdict: string) =>
    verdictTexts(JSON.parse(verdict) as Verdict).some(matches),
  );
  const statementMatches = memoize(ROWS_AT_ONCE, (statement: string) =>
    LOCALES.some((locale) => matches(wordStatement(translator(locale), JSON.parse(statement) as Statement))),
  );

  function stopMatches({ state, reason, name, owner, summary }: StopRow): boolean {
    if (verdictMatches(JSON.stringify({ state, reason }))) return true;
    const said = summaryOf({ summary });
    return (
      [name, owner ?? said.owner, said.stopReason].some(matches) ||
      (!!said.stopStatement && statementMatches(JSON.stringify(said.stopStatement)))
    );
  }

  const periodIds: string[] = [];
  const pace = pacer();
  for (let stops = await stopsAfter(); stops.length > 0; stops = await stopsAfter(stops.at(-1))) {
    for (const stop of stops) if (!jobIds.has(stop.jobId) && stopMatches(stop)) periodIds.push(stop.id);
    await pace();
  }
  return { jobIds: [...jobIds], periodIds };
}
