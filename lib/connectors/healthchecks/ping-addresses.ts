import { randomBytes } from "node:crypto";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { saying } from "@/lib/base/invalid";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import type { Job } from "@/lib/core/jobs/job";
import { findJob, lockJob } from "@/lib/core/jobs/load-jobs";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { unseal, seal } from "@/lib/platform/access/sealing";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { addCheck, changeChecks, uuidColumns } from "./checks";
import { SLUG, UUID } from "./read-ping";
import type { PingAddresses, PingKeyView } from "./views";

export const addressInput = z.strictObject({
  slug: z
    .string()
    .trim()
    .regex(SLUG, saying(jobError("badSlug")))
    .nullish(),
  /** Replaces the UUID. The old one stops working at once. */
  rotate: z.boolean().optional(),
});

/** Whoever has an address can report for the job, so it is for those who may do that anyway. */
export async function readPingAddresses(actor: Actor, name: string, baseUrl: string): Promise<PingAddresses> {
  const { key, baseUrl: base } = await readPingKey(actor, baseUrl);
  const check = await read().pingCheck.findUnique({ where: { id: (await findJob(name)).id } });
  const uuid = check && unseal(check.sealedUuid);
  const slug = check?.slug ?? null;
  return {
    enabled: check !== null,
    byUuid: uuid && base + uuid,
    bySlug: key && slug && `${base}${key}/${slug}`,
    slug,
    postOnly: check?.postOnly ?? false,
    keywords: JSON.parse(check?.keywords ?? "null") as PingAddresses["keywords"],
  };
}

async function requireFreeSlug(tx: Tx, job: Job, slug: string): Promise<void> {
  const other = await tx.pingCheck.findFirst({ where: { slug, id: { not: job.id } } });
  if (other) throw new Problem("conflict", jobError("slugTaken", { job: other.jobKey, slug }));
}

async function forPings(tx: Tx, { id, definition }: Job): Promise<JobDefinition> {
  // A job that has never reported has no runner to take a pasted command.
  const byHand = definition.resume.via === "manual" && !(await tx.run.findFirst({ where: { period: { jobId: id } } }));
  return {
    ...definition,
    silenceSeconds: Math.max(1, definition.graceSeconds),
    ...(byHand && { resume: { via: "by_hand" } }),
  };
}

/** Gives a job its addresses, or changes them. */
export async function setPingAddresses(
  actor: Actor,
  name: string,
  { slug, rotate }: z.infer<typeof addressInput>,
  baseUrl: string,
  now: Date,
): Promise<PingAddresses> {
  requireRole(actor, "responder");
  return changeChecks(async (tx) => {
    const job = await lockJob(tx, name);
    const check = await tx.pingCheck.findUnique({ where: { id: job.id } });
    const newSlug = slug !== undefined && slug !== check?.slug;
    if (slug && newSlug) await requireFreeSlug(tx, job, slug);
    if (!check) {
      await addCheck(tx, job, { slug });
      await applyDefinition(tx, job, await forPings(tx, job), now);
    } else if (newSlug || rotate) {
      await tx.pingCheck.update({ where: { id: job.id }, data: { slug, ...(rotate && uuidColumns()) } });
    }
    if (!check || newSlug || rotate) {
      const action = check && rotate ? "ping.uuid_rotated" : "ping.address_set";
      await audit(tx, { actor, action, at: now, job: job.name, detail: { slug } });
    }
    return readPingAddresses(actor, name, baseUrl);
  });
}

export const pingKeyInput = z.strictObject({
  key: z
    .string()
    .trim()
    .regex(/^[\w-]{22,128}$/, saying(jobError("badPingKey")))
    .refine((key) => !UUID.test(key), saying(jobError("uuidNotPingKey")))
    .refine((key) => !/^hc[rw]_/.test(key), saying(jobError("apiKeyNotPingKey")))
    .optional(),
});

export async function readPingKey(actor: Actor, baseUrl: string): Promise<PingKeyView> {
  requireRole(actor, "responder");
  const row = await read().pingKey.findFirst();
  return { set: row !== null, key: row && unseal(row.sealed), baseUrl: `${baseUrl}/ping/` };
}

/** Takes a team's own key, or makes one. The old one stops working at once. */
export async function setPingKey(
  actor: Actor,
  input: z.infer<typeof pingKeyInput>,
  baseUrl: string,
  now: Date,
): Promise<PingKeyView> {
  requireRole(actor, "admin");
  const key = input.key ?? randomBytes(16).toString("hex");
  return write(async (tx) => {
    const row = { id: 1, hash: digest(key), sealed: seal(key) };
    await tx.pingKey.upsert({ where: { id: 1 }, create: row, update: row });
    await audit(tx, { actor, action: "ping.key_set", at: now });
    return readPingKey(actor, baseUrl);
  });
}
