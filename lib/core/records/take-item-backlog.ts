import { z } from "zod";
import { saying } from "@/lib/base/invalid";
import { requestError } from "@/lib/i18n/en/request-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { MOST_IDS_AT_ONCE } from "@/lib/protocol/items";
import { idsOf } from "@/lib/rules/decision/item-changes";
import { changesInput, takeItemChanges } from "./take-item-changes";

export const backlogInput = z
  .object({ runs: z.array(changesInput).max(100) })
  .refine(({ runs }) => runs.flatMap(({ changes }) => changes.flatMap(idsOf)).length <= MOST_IDS_AT_ONCE, {
    path: ["runs"],
    ...saying(requestError("tooManyItemIds", { most: MOST_IDS_AT_ONCE })),
  });

/** Each run has a commit of its own, so that other callers get their turn. Those before a refused one stay stored. */
export async function takeItemBacklog(
  actor: Actor,
  { runs }: z.infer<typeof backlogInput>,
): Promise<{ through: number[] }> {
  for (const { job } of runs) requireJobAccess(actor, job);
  const through: number[] = [];
  for (const run of runs) {
    through.push((await takeItemChanges(actor, run, new Date())).through);
    await new Promise(setImmediate);
  }
  return { through };
}
