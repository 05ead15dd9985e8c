import path from "node:path";
import { BatchFolder, JOB } from "./batch-folder";
import type { BatchPlan } from "./plan";
import { countAtDestination, type AtDestination } from "./play-batch";

export const PLAIN_LOOPS = ["run it again", "saved cursor"] as const;
export type PlainLoop = (typeof PLAIN_LOOPS)[number];

export interface PlainOutcome extends AtDestination {
  kills: number;
}

/**
 * The same lists, refusals and kills with no Resumegate. A shell loop stands for both `each` and the runner. It stops at
 * the first item that fails, and is started again until it succeeds.
 */
export async function playPlainLoop(parent: string, plan: BatchPlan, loop: PlainLoop): Promise<PlainOutcome> {
  const folder = new BatchFolder(path.join(parent, `${plan.name} ${loop}`));
  let kills = 0;
  try {
    for (const [number, { list, refusals, steps }] of plan.runs.entries()) {
      folder.prepare(list, refusals);
      let left = steps.filter(({ victim }) => victim !== null && victim !== "server");
      // The list changes only after the last kill of its run.
      do {
        const { code, reached, struck, output } = await folder.play([JOB, loop], {}, left);
        kills += struck.length;
        if (code === 0) return { ...countAtDestination(folder.arrived(), list), kills };
        if (output.replaceAll("Killed\n", "")) throw new Error(`${plan.name}, ${loop}: ${output}`);
        left = left.filter((step) => !reached.includes(step));
      } while (left.length > 0 || number === plan.runs.length - 1);
    }
    throw new Error("A plan has at least one run.");
  } finally {
    await folder.close();
  }
}
