import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { namedTasks } from "@/lib/base/background";
import { Problem, isProblem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { serverSays } from "@/lib/core/periods/server-says";
import { SourceFault, connectorOf } from "@/lib/core/sources/connector";
import { storedAttempts } from "@/lib/core/sources/evidence";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { read, write } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { cursorOf, settingsOf } from "./manage-sources";
import { storeJobs } from "./store-jobs";
import { noteFailedSync, storeSync } from "./store-sync";

const LOOK_EVERY_MS = 1000;
const POLL_EVERY_MS = 30_000;
/** Short, and renewed while a reading lasts, so that a crash holds the source up only briefly. */
const LEASE_MS = 15_000;
const PATIENCE_MS = 30_000;
const LONGEST_WAIT_MS = 3_600_000;
const ASK_EVERY_MS = 200;

const after = (ms: number, now = new Date()): Date => new Date(now.getTime() + ms);

export async function readAgainBy(id: string, dueAt: Date): Promise<void> {
  await write((tx) => tx.sourcePoll.updateMany({ where: { id, dueAt: { gt: dueAt } }, data: { dueAt } }));
}

/**
 * Does `work` if the source is due and no server is reading it, and says whether it did. Nobody reads it again before
 * the time that `work` gives.
 */
async function underLease(id: string, now: Date, work: () => Promise<Date | undefined>): Promise<boolean> {
  const leaseId = randomUUID();
  const { count } = await write((tx) =>
    tx.sourcePoll.updateMany({
      where: { id, dueAt: { lte: now }, busyUntil: { lte: now } },
      data: { leaseId, dueAt: after(POLL_EVERY_MS, now), busyUntil: after(LEASE_MS, now) },
    }),
  );
  if (count === 0) return false;
  const hold = (data: { busyUntil: Date; leaseId?: null }): Promise<unknown> =>
    write((tx) => tx.sourcePoll.updateMany({ where: { id, leaseId }, data }));
  const renewal = setInterval(() => {
    hold({ busyUntil: after(LEASE_MS) }).catch((error: unknown) =>
      log.error(error, "A source's lease was not renewed."),
    );
  }, LEASE_MS / 3);
  let notBefore: Date | undefined;
  try {
    notBefore = await work();
    return true;
  } finally {
    clearInterval(renewal);
    const latest = after(LONGEST_WAIT_MS);
    await hold({ busyUntil: notBefore && notBefore > latest ? latest : (notBefore ?? now), leaseId: null });
  }
}

/** Gives the time until which the system is to be left alone, if it has named one. */
async function readAndStore(source: Source, signal: AbortSignal): Promise<Date | undefined> {
  const { polling, title } = connectorOf(source.kind);
  const [settings, readAt] = [settingsOf(source), new Date()];
  if (!polling || !settings) throw new SourceFault(serverSays("sourceUnreadable", { source: source.name }));
  const reading = await polling.poll({
    source,
    settings,
    cursor: cursorOf(source),
    signal,
    stored: (key, runIds) => storedAttempts(source.id, key, runIds),
  });
  if ("store" in reading) {
    const now = new Date();
    await storeSync(source.id, { ...reading, readAt }, now, (tx, locked) => reading.store(tx, locked, now));
  } else {
    const { unreadKeys, fault } = await storeJobs(source, reading.jobs, readAt);
    const listsNothing = reading.jobs.length === 0 ? sourceError("listsNoJob", { title }) : null;
    const sync = { cursor: reading.cursor, readAt, unreadKeys, fault: reading.fault ?? fault ?? listsNothing };
    await storeSync(source.id, sync, new Date(), async () => {});
  }
  return reading.notBefore;
}

/** One whole reading. Whatever goes wrong becomes the source's fault, and moves no cursor. */
async function poll(id: string, stopping: AbortSignal): Promise<Date | undefined> {
  try {
    const source = await read().source.findFirst({ where: { id, removedAt: null } });
    if (source) return await readAndStore(source, stopping);
    await write((tx) => tx.sourcePoll.deleteMany({ where: { id } }));
  } catch (error) {
    if (stopping.aborted || isProblem(error, "not_found")) return;
    const expected = error instanceof SourceFault ? error.phrase : isProblem(error) && error.statement;
    if (!expected) log.error(error, "Reading a source failed.");
    await noteFailedSync(id, expected || sourceError("notStored"), new Date());
    if (error instanceof SourceFault) return error.notBefore;
  }
}

/** A system's request to wait was made to the old address and credentials. */
export async function readAfresh(id: string, now: Date): Promise<void> {
  await write((tx) => tx.sourcePoll.updateMany({ where: { id, leaseId: null }, data: { busyUntil: now } }));
  await readAgainBy(id, now);
}

/** A reading that is under way may have begun too early, so it waits for that one and makes its own. */
export async function pollNow({ id, kind }: Source, stopping: AbortSignal): Promise<void> {
  const { title } = connectorOf(kind);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && !stopping.aborted;) {
    await readAgainBy(id, new Date());
    if (await underLease(id, new Date(), () => poll(id, stopping))) return;
    const asked = await read().sourcePoll.findFirst({
      where: { id, leaseId: null, busyUntil: { gt: new Date(deadline) } },
    });
    if (asked) {
      const minutes = Math.ceil((asked.busyUntil.getTime() - Date.now()) / 60_000);
      throw new Problem("conflict", sourceError("askedToWait", { title, minutes }));
    }
    await sleep(ASK_EVERY_MS);
  }
  throw new Problem("conflict", sourceError("busy", { title }));
}

/** Gives the function that stops it. Each source is read by itself, so that one which hangs holds up no other. */
export function startPoller(): () => Promise<void> {
  const stopping = new AbortController();
  const tasks = namedTasks(() => "Reading a source failed.");
  const look = async (): Promise<void> => {
    const now = new Date();
    const due = await read().sourcePoll.findMany({ where: { dueAt: { lte: now }, busyUntil: { lte: now } } });
    for (const { id } of due) tasks.begin(id, () => underLease(id, new Date(), () => poll(id, stopping.signal)));
  };

  const timer = setInterval(() => tasks.begin("look", look), LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await tasks.allEnded();
  };
}
