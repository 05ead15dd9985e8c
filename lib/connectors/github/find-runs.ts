// GitHub answers a filtered list from a search index, which can be days behind. So new runs come from the plain list.
import { Unreadable, type Api } from "./api";
import { runReply, runsReply, type Run } from "./replies";
import { RERUN_WINDOW_MS } from "./reruns";
import { say } from "./say";

/** A month of a daily workflow's runs. */
const NEWEST_PAGE = 40;
const FULL_PAGE = 100;
/** A run that a push or a pull request started does not do a scheduled time's work. */
const EVENTS = ["schedule", "workflow_dispatch"];

export interface WorkflowAddress {
  repository: string;
  workflow: number;
}

export const createdAt = (run: Run): number => Date.parse(run.created_at);
export const isWatched = ({ event }: Run): boolean => EVENTS.includes(event);

const runsPath = ({ repository, workflow }: WorkflowAddress, perPage: number): string =>
  `/repos/${repository}/actions/workflows/${workflow}/runs?exclude_pull_requests=true&per_page=${perPage}`;

export const findRun = (api: Api, repository: string, id: number): Promise<Run | null> =>
  api.find(`/repos/${repository}/actions/runs/${id}`, runReply);

export interface Listing {
  /** Of every event, newest first. */
  runs: Run[];
  /** There are older ones. */
  hasMore: boolean;
}

/** Whole pages, back to the run that was the newest at the last reading. One page, where there was no reading. */
export async function newestRuns(api: Api, address: WorkflowAddress, backTo: number | undefined): Promise<Listing> {
  const listing: Listing = { runs: [], hasMore: false };
  for await (const { value, next } of api.pages(runsPath(address, NEWEST_PAGE), runsReply)) {
    listing.runs.push(...value.workflow_runs);
    listing.hasMore = next !== undefined;
    if (listing.runs.length === 0 && value.total_count > 0) throw new Unreadable(say("listCutShort"));
    if (backTo === undefined || value.workflow_runs.some(({ id }) => id <= backTo)) break;
  }
  // A list without a run that GitHub still has may lack newer ones too.
  const isLeftOut = backTo && !listing.runs.some(({ id }) => id === backTo);
  if (isLeftOut && (await findRun(api, address.repository, backTo))) throw new Unreadable(say("listCutShort"));
  return listing;
}

export async function lastScheduledRuns(api: Api, address: WorkflowAddress, count: number): Promise<Run[]> {
  return (await api.get(`${runsPath(address, count)}&event=schedule`, runsReply)).workflow_runs;
}

/** How far a search of the older runs has come. */
export interface Search {
  /** A position in `EVENTS`. */
  event: number;
  before?: number;
}

/**
 * One page of the runs that can still be rerun, since a rerun leaves a run at its old place in the list. It goes on by
 * time and not by page, because a filtered list stops at 1,000.
 */
export async function searchOlderRuns(
  api: Api,
  address: WorkflowAddress,
  { event, before }: Search,
  now: number,
): Promise<{ runs: Run[]; next?: Search }> {
  const inSeconds = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, "");
  // From a midnight, so that the address stays the same for a day and can be asked for conditionally.
  const from = inSeconds(new Date(now - RERUN_WINDOW_MS).setUTCHours(-24, 0, 0, 0));
  const created = encodeURIComponent(before ? `${from}..${inSeconds(before)}` : `>=${from}`);
  const path = `${runsPath(address, FULL_PAGE)}&event=${EVENTS[event]}&created=${created}`;
  const { workflow_runs: runs } = await api.get(path, runsReply);
  if (runs.length < FULL_PAGE) return { runs, next: event + 1 < EVENTS.length ? { event: event + 1 } : undefined };
  return { runs, next: { event, before: Math.min(...runs.map(createdAt), (before ?? Infinity) - 1000) } };
}
