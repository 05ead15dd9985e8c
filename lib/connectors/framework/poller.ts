import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { namedTasks } from "@/lib/base/background";
import { Problem, isProblem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { maskFields } from "@/lib/base/mask-secrets";
import { serverSays } from "@/lib/core/periods/server-says";
import { storeRecords } from "@/lib/core/records/store-records";
import { SourceFault, connectorOf, type AnySettings, type Poll, type PolledJob } from "@/lib/core/sources/connector";
import { storedAttempts } from "@/lib/core/sources/evidence";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { read, write } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";
import { actorOf, linkJob } from "./link-job";
import { cursorOf, settingsOf } from "./manage-sources";
import { noteFailedSync, storeSync } from "./store-sync";

const LOOK_EVERY_MS = 1000;
const POLL_EVERY_MS = 30_000;
/** Short, and renewed while a reading lasts, so that a crash holds the source up only briefly. */
const LEASE_MS = 15_000;
const PATIENCE_MS = 30_000;
const ASK_EVERY_MS = 200;

const after = (ms: number, now = new Date()): Date => new Date(now.getTime() + ms);

export async function readAgainBy(id: string, dueAt: Date): Promise<void> {
  await write((tx) => tx.sourcePoll.updateMany({ where: { id, dueAt: { gt: dueAt } }, data: { dueAt } }));
}

/** Does `work` if the source is due and no server is reading it, and says whether it did. */
async function underLease(id: string, now: Date, work: () => Promise<void>): Promise<boolean> {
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
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewal);
    await hold({ busyUntil: now, leaseId: null });
  }
}

async function storeJobs(tx: Tx, source: Source, jobs: PolledJob[], now: Date): Promise<void> {
  const actor = actorOf(source);
  const records = [];
  for (const found of jobs) {
    const { name } = await linkJob(tx, source, found, actor, now);
    records.push(...found.records.map((record) => ({ ...record, job: name })));
  }
  if (records.length > 0) await storeRecords(tx, [{ actor, records, imported: source.syncedAt === null }], now);
}

async function readAndStore(source: Source, signal: AbortSignal): Promise<void> {
  const { polling } = connectorOf(source.kind);
  const [settings, readAt] = [settingsOf(source), new Date()];
  if (!polling || !settings) throw new SourceFault(serverSays("sourceUnreadable", { source: source.name }));
  const stored: Poll<AnySettings, unknown>["stored"] = (key, runIds) => storedAttempts(source.id, key, runIds);
  const reading = await polling.poll({ source, settings, cursor: cursorOf(source), signal, stored });
  const now = new Date();
  if ("store" in reading)
    return storeSync(source.id, { ...reading, readAt }, now, (tx, locked) => reading.store(tx, locked, now));

  const jobs = maskFields(reading.jobs);
  const listed = new Set(jobs.map(({ key }) => key));
  const linked = await read().job.findMany({ where: { sourceId: source.id }, select: { sourceKey: true } });
  const unreadKeys = linked.map(({ sourceKey }) => sourceKey ?? "").filter((key) => !listed.has(key));
  await storeSync(source.id, { ...reading, readAt, unreadKeys }, now, (tx, locked) => storeJobs(tx, locked, jobs, now));
}

/** One whole reading. Whatever goes wrong becomes the source's fault, and moves no cursor. */
async function poll(id: string, stopping: AbortSignal): Promise<void> {
  try {
    const source = await read().source.findFirst({ where: { id, removedAt: null } });
    if (source) await readAndStore(source, stopping);
    else await write((tx) => tx.sourcePoll.deleteMany({ where: { id } }));
  } catch (error) {
    if (stopping.aborted || isProblem(error, "not_found")) return;
    const expected = error instanceof SourceFault ? error.phrase : isProblem(error) && error.statement;
    if (!expected) log.error(error, "Reading a source failed.");
    await noteFailedSync(id, expected || sourceError("notStored"), new Date());
  }
}

/** A reading that is under way may have begun too early, so it waits for that one and makes its own. */
export async function pollNow({ id, kind }: Source, stopping: AbortSignal): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && !stopping.aborted;) {
    await readAgainBy(id, new Date());
    if (await underLease(id, new Date(), () => poll(id, stopping))) return;
    await sleep(ASK_EVERY_MS);
  }
  throw new Problem("conflict", sourceError("busy", { title: connectorOf(kind).title }));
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
