import { jobKey, storable } from "@/lib/base/fields";
import { jobFromRow, type Job } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { LOCALES } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { read } from "@/lib/platform/database/database";
import { query } from "@/lib/platform/database/sql";
import { stateNameOf } from "@/lib/protocol/state-names";
import type { Verdict } from "@/lib/rules/decision/types";
import { FIRST_QUIET_RANK, type Summary } from "./cache-columns";

// Not in SQL, where case and the width of a character would count, and our own wording is not stored.

type Matcher = (text: string | null | undefined) => boolean;

function matcherFor(search: string): Matcher {
  const plain = (text: string): string => jobKey(text).toLowerCase();
  const wanted = plain(storable(search));
  return (text) => !!text && plain(text).includes(wanted);
}

function jobMatches({ name, formerNames, definition: { tags, owner } }: Job, matches: Matcher): boolean {
  return [name, owner, ...formerNames, ...tags].some(matches);
}

/** The IDs of the jobs whose name, former name, tag or owner holds the text. */
export async function searchJobs(search: string): Promise<number[]> {
  const matches = matcherFor(search);
  const jobs = (await read().job.findMany()).map(jobFromRow);
  return jobs.filter((job) => jobMatches(job, matches)).map(({ id }) => id);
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
  name: string;
  owner: string | null;
  summary: string;
}

/** The IDs of the open stops whose job matches as above, or whose period, assignee or reason holds the text. */
export async function searchStops(search: string): Promise<string[]> {
  const matches = matcherFor(search);
  const stops = await query<StopRow>(
    `SELECT "id", "jobId", "name", "owner", "state", "reason", "summary" FROM "Period" WHERE "rank" < ${FIRST_QUIET_RANK}`,
  );
  const jobs = [...(await jobsById([...new Set(stops.map(({ jobId }) => jobId))])).values()];
  const jobIds = new Set(jobs.filter((job) => jobMatches(job, matches)).map(({ id }) => id));
  const verdicts = [...new Map(stops.map((stop) => [stop.reason, stop])).values()];
  const reasons = new Set(verdicts.filter((stop) => verdictTexts(stop).some(matches)).map(({ reason }) => reason));

  function stopMatches({ jobId, reason, name, owner, summary }: StopRow): boolean {
    if (jobIds.has(jobId) || reasons.has(reason)) return true;
    const said = JSON.parse(summary) as Summary;
    const worded = LOCALES.map((locale) => said.stopStatement && wordStatement(translator(locale), said.stopStatement));
    return [name, owner ?? said.owner, said.stopReason, ...worded].some(matches);
  }
  return stops.filter(stopMatches).map(({ id }) => id);
}
