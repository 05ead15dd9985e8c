import { namedTasks } from "@/lib/base/named-tasks";
import { read, write } from "@/lib/platform/database/database";
import { underLease } from "./poll-lease";
import { syncN8n } from "./sync-n8n";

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
