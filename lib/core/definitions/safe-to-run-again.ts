import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { jobView, withoutAddress } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { REPEAT_SAFE_GROUNDS, isWriting, type Stage } from "@/lib/rules/decision/stages";
import { applyDefinition } from "./apply-definition";
import { setFieldOwner } from "./host-change";

export const safeToRunAgainInput = z.object({ ground: z.enum(REPEAT_SAFE_GROUNDS).nullable() });

/** The definition with the switch on, or off where `ground` is null. A stage that has a ground of its own keeps it. */
export function safeToRunAgain(definition: JobDefinition, ground: Stage["repeatSafe"] | null): JobDefinition {
  const stages = definition.stages.map(({ repeatSafe, ...stage }) =>
    ground && isWriting(stage) ? { ...stage, repeatSafe: repeatSafe ?? ground } : stage,
  );
  return { ...definition, stages, catchUp: ground ? "latest" : "each" };
}

export async function setSafeToRunAgain(
  actor: Actor,
  name: string,
  { ground }: z.infer<typeof safeToRunAgainInput>,
  now: Date,
): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    const next = safeToRunAgain(job.definition, ground);
    if (!job.confirmed || !isDeepStrictEqual(next, job.definition)) {
      await setFieldOwner(tx, job, ["catchUp"], "person");
      // Unconfirmed, its token could still change the stages that the person has just vouched for.
      await applyDefinition(tx, job, next, now, { confirm: true });
      const detail = { definition: withoutAddress(next) };
      await audit(tx, { actor, action: "job.defined", at: now, job: job.name, detail });
    }
    return jobView(job, actor, now);
  });
}
