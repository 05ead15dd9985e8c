import type { z } from "zod";
import { jobName, optional } from "@/lib/base/fields";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { readTagScope } from "@/lib/core/periods/tag-scope";
import { askedWindow, windowQuery } from "@/lib/features/shifts/read-shift";
import { gatherTimeline } from "@/lib/features/shifts/timeline/gather-timeline";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { Timeline } from "@/lib/protocol/timeline";

export const timelineQuery = windowQuery.extend({ job: optional(jobName) });

export async function readTimeline(actor: Actor, query: z.infer<typeof timelineQuery>, now: Date): Promise<Timeline> {
  requireRole(actor, "viewer");
  const window = askedWindow(query, now);
  const job = query.job === undefined ? undefined : await findJob(query.job);
  return gatherTimeline(window, await readTagScope(query.tag, now), now, job);
}
