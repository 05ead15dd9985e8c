import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { namedTasks } from "@/lib/base/background";
import { Problem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { syncN8n } from "@/lib/connectors/n8n/poll";
import { findN8n } from "@/lib/connectors/n8n/stored-rows";
import { sourceView } from "@/lib/core/sources/read-sources";
import { requireRole } from "@/lib/platform/access/actor";
import { write, read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { SourceView } from "@/lib/protocol/sources";

const POLL_EVERY_MS = 30_000;
/** Short, and renewed while a reading lasts, so that a crash holds the source up only briefly. */
const LEASE_MS = 15_000;

const after = (ms: number, now = new Date()): Date => new Date(now.getTime() + ms);

export async function readAgainBy(id: string, dueAt: Date): Promise<void> {
  await write((tx) => tx.n8nPoll.updateMany({ where: { id, dueAt: { gt: dueAt } }, data: { dueAt } }));
}

/** Does `work` if the source is due and no server is reading it, and says whether it did. */
async function underLease(id: string, now: Date, work: () => Promise<void>): Promise<boolean> {
  const leaseId = randomUUID();
  const { count } = await write((tx) =>
    tx.n8nPoll.updateMany({
      where: { id, dueAt: { lte: now }, busyUntil: { lte: now } },
      data: { leaseId, dueAt: after(POLL_EVERY_MS, now), busyUntil: after(LEASE_MS, now) },
    }),
  );
  if (count === 0) return false;
  const hold = (data: { busyUntil: Date; leaseId?: null }): Promise<unknown> =>
    write((tx) => tx.n8nPoll.updateMany({ where: { id, leaseId }, data }));
  const renewal = setInterval(() => {
    hold({ busyUntil: after(LEASE_MS) }).catch((error: unknown) => log.error(error, "An n8n lease was not renewed."));
  }, LEASE_MS / 3);
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewal);
    await hold({ busyUntil: now, leaseId: null });
  }
}

const LOOK_EVERY_MS = 1000;

async function poll(id: string, stopping: AbortSignal): Promise<void> {
  if (await read().source.count({ where: { id, removedAt: null } }))
    await underLease(id, new Date(), () => syncN8n(id, stopping));
  else await write((tx) => tx.n8nPoll.deleteMany({ where: { id } }));
}

/** Gives the function that stops it. Each n8n is read by itself, so that one which hangs holds up no other. */
export function startN8nPoller(): () => Promise<void> {
  const stopping = new AbortController();
  const tasks = namedTasks(() => "Reading n8n failed.");
  const look = async (): Promise<void> => {
    const now = new Date();
    const due = await read().n8nPoll.findMany({ where: { dueAt: { lte: now }, busyUntil: { lte: now } } });
    for (const { id } of due) tasks.begin(id, () => poll(id, stopping.signal));
  };

  const timer = setInterval(() => tasks.begin("look", look), LOOK_EVERY_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await tasks.allEnded();
  };
}

const PATIENCE_MS = 30_000;
const ASK_EVERY_MS = 200;

/** A reading that is under way may have begun too early, so it waits for that one and makes its own. */
export async function syncNow(actor: Actor, id: string, stopping: AbortSignal): Promise<SourceView> {
  requireRole(actor, "responder");
  await findN8n(id);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline && !stopping.aborted;) {
    await readAgainBy(id, new Date());
    if (await underLease(id, new Date(), () => syncN8n(id, stopping))) return sourceView(await findN8n(id), new Date());
    await sleep(ASK_EVERY_MS);
  }
  throw new Problem("conflict", "This n8n is being read already. Look again in a moment.");
}
