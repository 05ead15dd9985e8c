import { existsSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { retryPolicy, type Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { folderName } from "@/lib/runner/config/names";
import { InvocationStore } from "@/lib/runner/invocations/invocation";
import { askWhichSettled } from "@/lib/runner/server/ask-which-settled";
import { OutOfReach, Refused } from "@/lib/runner/server/server-client";
import { removeItemJournal } from "@/lib/runner/state/item-journal";
import { journalFile, pointerFileOf } from "@/lib/runner/state/journal";
import { periodsKeptWhole, readKnownJob } from "@/lib/runner/state/known-job";
import { takeLock } from "@/lib/runner/state/lock";
import { jobFolder } from "@/lib/runner/state/period-folder";
import { findProcessesByRunId, isAlive } from "@/lib/runner/state/process-markers";
import { noteRemoved, readMemories } from "@/lib/runner/state/removed-periods";
import { latestTraces, moveToDead, readTrace, type Trace } from "@/lib/runner/state/start-traces";
import { causeOf } from "@/lib/runner/system/cause-of";
import { bestEffort } from "@/lib/runner/system/files";
import { removeTree } from "@/lib/runner/system/remove-tree";
import { keptDays } from "./kept-days";
import { GIVEN_UP, Round, TRACE } from "./round";
import { SettledFolder } from "./settled-folder";

const AT_A_START = 25;
/** Fewer are not worth a request. */
const LEAST_AT_A_START = 5;
const AT_A_FLUSH = 200;
/** An earlier release kept those of all open stops in the folder that every start lists. */
const INVOCATIONS_AT_A_START = 1000;
/** More than a run adds, so that even folders which take long to delete cannot pile up. */
const ALWAYS_DELETED = 2;
const DELETING_MS = 100;
const UNSEEN_TIDYING_MS = 3_600_000;
const DAY_MS = 86_400_000;

/** Removes a few of the job's settled periods. It never throws, and says nothing of a server that does not answer. */
export async function tidyJob(host: Host, job: HostJob, isRunOver: () => boolean): Promise<void> {
  try {
    const places = await whileAlone(job, async (round) => {
      new InvocationStore(job).putAwayOlder(INVOCATIONS_AT_A_START);
      const entries = round.take(AT_A_START);
      if (entries.length > 0) return giveUpSettled(host, job, entries);
      const first = await round.begin(AT_A_START, isNotAmongLatest(job));
      return first.length < LEAST_AT_A_START ? [] : giveUpSettled(host, job, first);
    });
    const until = performance.now() + DELETING_MS;
    for (const [index, place] of (places ?? []).entries()) {
      if (index >= ALWAYS_DELETED && isRunOver() && performance.now() > until) break;
      await deleteGivenUp(host, place);
    }
  } catch (error) {
    if (!(error instanceof Refused || error instanceof OutOfReach))
      host.say(`Warning: the folders of settled periods could not be removed. ${causeOf(error)}`);
  }
}

/** Makes a whole round, and gives how many folders it has removed. */
export async function tidyWholeJob(host: Host, job: HostJob): Promise<number> {
  let count = 0;
  await whileAlone(job, async (round) => {
    new InvocationStore(job).putAwayOlder(Infinity);
    round.abandon();
    let entries = await round.begin(AT_A_FLUSH, isNotAmongLatest(job));
    for (; entries.length > 0 && !host.signal.aborted; entries = round.take(AT_A_FLUSH)) {
      for (const place of await giveUpSettled(host, job, entries))
        if (await deleteGivenUp(host, { ...place, isNew: true })) count += 1;
    }
  });
  return count;
}

/** Null if another process is at it. */
async function whileAlone<Result>(job: HostJob, work: (round: Round) => Promise<Result>): Promise<Result | null> {
  if (!existsSync(jobFolder(job))) return null;
  const lock = takeLock(path.join(jobFolder(job), "tidy"), "", UNSEEN_TIDYING_MS);
  return "heldFor" in lock ? null : work(new Round(jobFolder(job))).finally(lock.release);
}

/** Nor in use by a start. */
function isNotAmongLatest(job: HostJob): (entry: string) => boolean {
  const latest = periodsKeptWhole(readKnownJob(jobFolder(job)));
  const live = latestTraces(job).filter((trace) => isAlive(trace));
  const kept = new Set([
    ...[...latest, ...live.flatMap(({ period }) => period ?? [])].map(folderName),
    ...live.map(({ runId }) => `starting/${runId}.jsonl`),
  ]);
  return (entry) => !kept.has(entry);
}

interface GivenUp {
  folder: string;
  /** No earlier try has been made to delete it. */
  isNew: boolean;
}

async function giveUpSettled(host: Host, job: HostJob, entries: string[]): Promise<GivenUp[]> {
  const at = (entry: string): string => path.join(jobFolder(job), entry);
  const days = keptDays(host, job);
  const folders = entries.filter((entry) => !GIVEN_UP.test(entry) && !TRACE.test(entry));
  const found = folders.flatMap((name) => orSkip(() => [new SettledFolder(job, name)]));
  const traces = entries
    .filter((entry) => TRACE.test(entry))
    .flatMap((entry) => orSkip(() => [{ file: at(entry), trace: readTrace(at(entry)) }]));

  const runIds = [...found.flatMap((each) => each.runIds), ...traces.flatMap(({ trace }) => trace?.runId ?? [])];
  const answer = await askWhichSettled(host.server, job.name, runIds, retryPolicy(host, "brief"));
  const [settled, unknown] = [new Set(answer.settled), new Set(answer.unknown)];
  // The journal of a run that the server has lost is all that is left of it.
  const over = found.filter((folder) =>
    folder.runIds.every((runId) => settled.has(runId) || (unknown.has(runId) && !folder.hasJournalOf(runId))),
  );
  const isOver = ({ runId, period }: Trace): boolean =>
    settled.has(runId) ||
    (unknown.has(runId) && !(period && existsSync(journalFile(jobFolder(job), { job: job.name, period, runId }))));
  const overTraces = traces.filter(({ trace }) => trace && isOver(trace));

  // A daemon that a run has started may still use its work folder.
  const withWork = over.filter((folder) => orSkip(() => [folder.hasWork])[0]).flatMap((folder) => folder.runIds);
  const suspects = [...withWork, ...overTraces.flatMap(({ trace }) => trace?.runId ?? [])];
  const living = new Set((suspects.length > 0 ? await findProcessesByRunId(suspects) : []).map(({ runId }) => runId));

  // A runner that this host cannot see may not have reached the server yet.
  const dead = overTraces.flatMap(({ file, trace }) =>
    trace && !living.has(trace.runId) && !(isAlive(trace) ?? !settled.has(trace.runId)) ? [{ file, ...trace }] : [],
  );
  forgetRuns(job, [...over.flatMap((folder) => folder.runIds), ...dead.map(({ runId }) => runId)]);
  for (const { file } of dead) rmSync(file, { force: true });
  // An earlier release left these among the traces that every start lists.
  for (const { file } of traces.filter(({ file }) => file.endsWith(".reported"))) moveToDead(job, file);

  const isOldEnough = ({ root }: SettledFolder): boolean =>
    days === 0 ||
    Date.now() - (statSync(path.join(root, "journal"), { throwIfNoEntry: false })?.mtimeMs ?? 0) > days * DAY_MS;
  const unused = over.filter((folder) => !folder.runIds.some((runId) => living.has(runId)) && isOldEnough(folder));
  return [
    ...entries.filter((entry) => GIVEN_UP.test(entry)).map((entry) => ({ folder: at(entry), isNew: false })),
    ...giveUp(job, unused).map((folder) => ({ folder, isNew: true })),
  ];
}

/** One folder that cannot be read stays, and holds up no other. */
function orSkip<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function forgetRuns(job: HostJob, runIds: string[]): void {
  const sent = runIds.filter((runId) => !existsSync(pointerFileOf(jobFolder(job), runId)));
  new InvocationStore(job).forget(sent);
  for (const runId of sent) bestEffort(() => removeItemJournal(jobFolder(job), runId));
}

/** Each period is remembered before its folder goes, and both happen under its lock. So a start sees one or the other. */
function giveUp(job: HostJob, folders: SettledFolder[]): string[] {
  try {
    const isFree = isNotAmongLatest(job);
    const claimed = folders.flatMap((folder) => orSkip(() => (isFree(folder.name) && folder.claim() ? [folder] : [])));
    const memories = claimed.length > 0 ? readMemories(jobFolder(job)) : [];
    noteRemoved(
      jobFolder(job),
      claimed.flatMap((folder) => [folder.toRemember(memories)].filter((each) => each !== null)),
    );
    return claimed.map((folder) => folder.giveUp());
  } finally {
    for (const folder of folders) folder.release();
  }
}

/** What is left of it is tried again in each round, with no further warning. */
async function deleteGivenUp(host: Host, { folder, isNew }: GivenUp): Promise<boolean> {
  try {
    await removeTree(folder, host.signal);
    return true;
  } catch (error) {
    if (isNew && !host.signal.aborted)
      host.say(`Warning: ${folder} is no longer needed, but could not be deleted. ${causeOf(error)}`);
    return false;
  }
}
