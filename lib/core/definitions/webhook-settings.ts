import { randomBytes } from "node:crypto";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { jobError } from "@/lib/i18n/en/job-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { seal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import { isLinkLocal } from "@/lib/platform/outgoing/link-local";
import type { Actor } from "@/lib/protocol/access";
import type { JobDefinition } from "@/lib/protocol/job-definition";

type Resume = JobDefinition["resume"];

/** Only an admin sets up a webhook. Anyone else may keep the one that is there, by leaving its address out. */
export function withAddress(actor: Actor, { resume: current }: JobDefinition, sent: Resume): Resume {
  if (sent.via !== "webhook") return { via: sent.via };
  if (!hasRole(actor, "admin")) {
    if (current.url && !sent.url) return current;
    throw new Problem("forbidden", jobError("adminSetsWebhook"));
  }
  const url = sent.url ?? current.url;
  if (!url) throw badInput(fieldError("resume.url", jobError("webhookNeedsAddress")));
  if (isLinkLocal(new URL(url).hostname)) throw badInput(fieldError("resume.url", channelError("linkLocalNotAllowed")));
  return { ...current, ...sent, url };
}

/** In the form that Standard Webhooks' libraries take. The old secret stops working at once. */
export async function makeWebhookSecret(actor: Actor, name: string, now: Date): Promise<{ secret: string }> {
  requireRole(actor, "admin");
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    await saveJobs(tx, Object.assign(job, { webhookSecret: seal(secret) }));
    await audit(tx, { actor, action: "job.webhook_secret_made", at: now, job: job.name });
  });
  return { secret };
}
