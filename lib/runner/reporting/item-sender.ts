import { statSync } from "node:fs";
import { MOST_IDS_AT_ONCE, type ItemReceipt } from "@/lib/protocol/items";
import { idsOf, noAdvice, type ItemChange } from "@/lib/rules/decision/item-changes";
import type { retryPolicy } from "@/lib/runner/config/host";
import { Refused, isRefused } from "@/lib/runner/server/server-client";
import {
  ItemJournal,
  itemJournalFile,
  keepItemJournalHead,
  readItemJournal,
  readItemJournalHead,
  type ItemCheck,
  type ItemJournalHead,
} from "@/lib/runner/state/item-journal";
import type { RunName } from "@/lib/runner/state/journal";
import { isAlive } from "@/lib/runner/state/process-markers";
import { bestEffort } from "@/lib/runner/system/files";

export const ITEM_CHANGES = "/items/changes";

type RunChanges = Omit<RunName, "orderId"> & { from: number; changes: ItemChange[] };

export type PostChanges = (body: RunChanges) => Promise<ItemReceipt>;

/** Sending them again would not help. Without its items' end, the server takes what the run left for doubt. */
function areItemsRejected(error: unknown): boolean {
  return isRefused(error, 400, 404, 409);
}

const weightOf = (change: ItemChange): number => Math.max(1, idsOf(change).length);

/** Where the run is over, each stage that was at work gets its end, which frees the items that it had reserved and not begun. */
async function* changesIn(
  jobFolder: string,
  runId: string,
  isOver: boolean,
  bytes: number,
): AsyncGenerator<ItemChange> {
  const unended = new Set<string>();
  for await (const line of readItemJournal(jobFolder, runId, bytes)) {
    if (line.kind === "check") continue;
    unended.delete(line.stage);
    if (line.kind !== "ended") unended.add(line.stage);
    yield line;
  }
  if (isOver) for (const stage of [...unended].reverse()) yield { stage, kind: "ended" };
}

/** Sends what the server lacks of a run's item journal. */
async function sendFromJournal(
  post: PostChanges,
  jobFolder: string,
  name: RunName,
  isOver: boolean,
  bytes: number,
): Promise<void> {
  const { job, period, runId } = name;
  const { through } = await post({ job, period, runId, from: 0, changes: [] });
  let [from, weight, count] = [through, 0, 0];
  let changes: ItemChange[] = [];
  async function send(): Promise<void> {
    if (changes.length === 0) return;
    const receipt = await post({ job, period, runId, from, changes });
    if (receipt.through < from) throw new Error("The server has lost items that it had accepted.");
    [from, weight, changes] = [from + changes.length, 0, []];
  }
  for await (const change of changesIn(jobFolder, runId, isOver, bytes)) {
    if (count++ < through) continue;
    if (weight + weightOf(change) > MOST_IDS_AT_ONCE) await send();
    changes.push(change);
    weight += weightOf(change);
  }
  await send();
}

/** Sends a run's items, if it has any and its own runner is not doing so. `again` also sends what a restore has wiped out. */
export async function sendItemJournal(
  post: PostChanges,
  jobFolder: string,
  { runId, hasEnded, again = false }: { runId: string; hasEnded: boolean; again?: boolean },
): Promise<void> {
  const head = readItemJournalHead(jobFolder, runId);
  if (!head) return;
  // Asked before the size is read, or the runner could add a line in between and then die.
  const isRunning = hasEnded ? false : isAlive(head.runner);
  if (isRunning) return;
  const sent: [number, boolean] = [statSync(itemJournalFile(jobFolder, runId)).size, isRunning === false];
  if (!again && `${head.sent}` === `${sent}`) return;
  await sendFromJournal(post, jobFolder, head, sent[1], sent[0]).catch((error: unknown) => {
    if (!areItemsRejected(error)) throw error;
  });
  bestEffort(() => keepItemJournalHead(jobFolder, { ...head, sent }));
}

const MOST_SHARING = 100;
const MOST_SHARED_BYTES = 250_000;

/**
 * Sends the short item journals of runs that have ended, many to a request. It leaves to `sendItemJournal` the long
 * ones, and all of a request that the server refuses.
 */
export async function sendShortItemJournals(
  post: (runs: RunChanges[]) => Promise<unknown>,
  jobFolder: string,
  endedRuns: string[],
): Promise<void> {
  let waiting: { head: ItemJournalHead; size: number; changes: ItemChange[] }[] = [];
  let [weight, bytes] = [0, 0];
  async function send(): Promise<void> {
    const some = waiting;
    [waiting, weight, bytes] = [[], 0, 0];
    if (some.length < 2) return;
    try {
      await post(some.map(({ head: { job, period, runId }, changes }) => ({ job, period, runId, from: 0, changes })));
    } catch (error) {
      if (error instanceof Refused) return;
      throw error;
    }
    for (const { head, size } of some)
      bestEffort(() => keepItemJournalHead(jobFolder, { ...head, sent: [size, true] }));
  }

  for (const head of endedRuns.flatMap((runId) => readItemJournalHead(jobFolder, runId) ?? [])) {
    const { size } = statSync(itemJournalFile(jobFolder, head.runId));
    if (head.sent || size > MOST_SHARED_BYTES) continue;
    const changes: ItemChange[] = [];
    for await (const change of changesIn(jobFolder, head.runId, true, size)) changes.push(change);
    const own = changes.reduce((sum, change) => sum + weightOf(change), 0);
    if (own > MOST_IDS_AT_ONCE) continue;
    if (waiting.length === MOST_SHARING || weight + own > MOST_IDS_AT_ONCE || bytes + size > MOST_SHARED_BYTES)
      await send();
    waiting.push({ head, size, changes });
    [weight, bytes] = [weight + own, bytes + size];
  }
  await send();
}

/**
 * The changes that can go in one request, and the stage that its receipt advises. Advice names no stage, and two stages
 * may have the same IDs, so only one may ask for any. Attempts ask for none, and those of stages that run side by side
 * would otherwise cost a request each. A stage's end is answered with a count, so no other stage shares its request.
 */
function nextRequest(unsent: ItemChange[]): { changes: ItemChange[]; advised?: string } {
  const changes: ItemChange[] = [];
  const stages = new Set<string>();
  let [weight, hasEnd] = [0, false];
  let advised: string | undefined;
  for (const change of unsent) {
    const asks = change.kind !== "tried";
    weight += weightOf(change);
    hasEnd ||= change.kind === "ended";
    stages.add(change.stage);
    const isUnclear = (hasEnd && stages.size > 1) || (asks && (advised ?? change.stage) !== change.stage);
    if (weight > MOST_IDS_AT_ONCE || isUnclear) break;
    if (asks) advised = change.stage;
    changes.push(change);
  }
  return { changes, advised };
}

/** How long a change waits for others to share its request. */
const SEND_AFTER_MS = 500;

export type Urgency = Parameters<typeof retryPolicy>[1] | "background";

/** Takes one run's item changes to its journal, and from there to the server, in order. */
export class ItemSender {
  /** By stage, for those that are running. */
  readonly receivers = new Map<string, { takeReceipt(receipt: ItemReceipt): void }>();
  private readonly journal: ItemJournal;
  private readonly unsent: ItemChange[] = [];
  private sent = 0;
  private sending: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly jobFolder: string,
    private readonly name: RunName,
    private readonly poster: (urgency: Urgency) => PostChanges,
  ) {
    this.journal = new ItemJournal(jobFolder, name);
  }

  /** An attempt is on disk when this returns. It throws if the journal can be neither written nor removed. */
  add(change: ItemChange): void {
    this.journal.write(change, change.kind !== "listed" && (change.kind !== "tried" || change.state === "in_doubt"));
    this.unsent.push(change);
    this.sendSoon();
  }

  keepCheck(stage: string, check: ItemCheck): void {
    this.journal.write({ kind: "check", stage, check }, false);
  }

  private sendSoon(): void {
    if (this.timer || this.isClosed || this.unsent.length === 0) return;
    this.timer = setTimeout(() => {
      void this.send("background")
        .catch(() => undefined)
        .finally(() => {
          this.timer = undefined;
          this.sendSoon();
        });
    }, SEND_AFTER_MS);
  }

  /** Resolves once the server has every change that was added before this call. */
  send(urgency: Urgency): Promise<void> {
    const wanted = this.sent + this.unsent.length;
    const done = this.sending.then(async () => {
      while (this.sent < wanted) await this.sendSome(this.poster(urgency));
    });
    this.sending = done.catch(() => undefined);
    return done;
  }

  private async sendSome(post: PostChanges): Promise<void> {
    const { job, period, runId } = this.name;
    const { changes, advised } = nextRequest(this.unsent);
    const body = { job, period, runId, from: this.sent, changes };
    let receipt = await post(body);
    if (receipt.through < this.sent) {
      // The server has been restored from a backup.
      await sendFromJournal(post, this.jobFolder, this.name, false, Infinity);
      receipt = await post(body);
      if (receipt.through < this.sent) throw new Error("The server has lost items that it had accepted.");
    }
    this.unsent.splice(0, changes.length);
    this.sent += changes.length;
    for (const stage of new Set(changes.map((change) => change.stage)))
      this.receivers.get(stage)?.takeReceipt(stage === advised ? receipt : { ...receipt, ...noAdvice() });
  }

  /** Sends all that waits, and throws if some of it still does. */
  async close(urgency: Urgency): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.journal.close();
    await this.send(urgency).catch((error: unknown) => {
      if (!areItemsRejected(error)) throw error;
    });
  }
}
