import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { removeFolder } from "../support/clean-up";
import type { Habit } from "./batch-on-call";
import { openBatchSite } from "./batch-site";
import { PLAIN_LOOPS, playPlainLoop, type PlainLoop, type PlainOutcome } from "./plain-loops";
import type { BatchPlan } from "./plan";
import { playBatch, type BatchOutcome } from "./play-batch";

const MOST_LANES = 12;

export interface Outcome extends BatchOutcome {
  plain: Record<PlainLoop, PlainOutcome>;
}

interface Options {
  batches: { plan: BatchPlan; habit: Habit }[];
  /** The server's. The default is any free one. */
  port?: number;
  signal?: AbortSignal;
  onOutcome?(outcome: Outcome): void;
}

export async function batchCrashTest({ batches, port = 0, signal, onOutcome }: Options) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "batches-")));
  const site = await openBatchSite(port);
  const outcomes: Outcome[] = [];
  const queue = batches.entries();
  try {
    await site.inLanes(Math.min(MOST_LANES, batches.length), async () => {
      for (const [position, { plan, habit }] of queue) {
        if (signal?.aborted) return;
        const plain = {} as Outcome["plain"];
        for (const loop of PLAIN_LOOPS) plain[loop] = await playPlainLoop(folder, plan, loop);
        outcomes[position] = { ...(await playBatch(site, folder, plan, habit)), plain };
        onOutcome?.(outcomes[position]);
      }
    });
    return { outcomes, serverDeaths: site.serverDeaths() };
  } finally {
    await site.server.stop();
    await removeFolder(folder);
  }
}
